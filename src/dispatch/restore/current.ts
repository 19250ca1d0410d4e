// The content of a path in the user's tree now. The disk itself is read, so no git filter can fail.
import { readFileSync, readlinkSync, type Stats } from 'node:fs';
import path from 'node:path';
import { lookAt, namesIn } from '../../system/files.ts';
import { isOwnName } from '../../system/letter-case.ts';
import { hashOf } from '../../text/digest.ts';
import { foldersAbove } from '../../text/folders.ts';

/** The fingerprint of a path with no file. */
export const ABSENT = 'absent';

export const CHANGED_MEANWHILE = 'it changed meanwhile, and was left alone';

export interface Current {
  stat: Stats;
  /** A link's content is its target. */
  content: Buffer;
}

/** Nothing for a folder, or for another file that the name reaches by a link or its case. */
export function fileAt(root: string, name: string): Stats | undefined {
  const stat = lookAt(path.join(root, name));
  return stat && !stat.isDirectory() && isOwnName(root, name) ? stat : undefined;
}

export function readCurrent(root: string, name: string): Current | undefined {
  const file = path.join(root, name);
  const stat = fileAt(root, name);
  if (!stat) return undefined;
  if (stat.isSymbolicLink()) return { stat, content: readlinkSync(file, 'buffer') };
  if (stat.isFile()) return { stat, content: readFileSync(file) };
  throw new Error('it is no regular file');
}

/** A hash of mode and content. File times would miss a quick save, and would count a `touch`. */
export function fingerprintAt(root: string, name: string): string {
  try {
    const current = readCurrent(root, name);
    return current ? hashOf('sha256', `${current.stat.mode}\0`, current.content) : ABSENT;
  } catch {
    // Saving such a file fails too, so it is never replaced.
    return 'unreadable';
  }
}

/** Why no file can be put at a path, even once the files in `removed` are gone. */
export function whatBlocks(root: string, name: string, removed?: Set<string>): string | undefined {
  const holdsFile = (each: string): boolean => {
    const stat = lookAt(path.join(root, each));
    if (!stat?.isDirectory()) return stat !== undefined && !removed?.has(each);
    return namesIn(path.join(root, each)).some((inner) => holdsFile(`${each}/${inner}`));
  };
  // A link among the folders may lead out of the worktree.
  const noFolder = foldersAbove(name)
    .map((folder) => folder.slice(0, -1))
    .find((folder) => lookAt(path.join(root, folder))?.isDirectory() === false);
  if (noFolder) {
    return removed?.has(noFolder) ? undefined : `${noFolder} is no longer a folder. Move that away`;
  }
  const isFolder = lookAt(path.join(root, name))?.isDirectory();
  return isFolder && holdsFile(name) ? 'a folder is in its place. Move that away' : undefined;
}
