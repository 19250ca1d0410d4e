// On most disks of macOS and Windows, `readme.md` and `README.md` are one file.
import path from 'node:path';
import { usuallyIgnoresCase } from '../contract/fence.ts';
import { canRead, lookAt, namesIn } from './files.ts';
import { realPath } from './paths.ts';

/** Two paths from one root are one file if they have one key. */
export type PathKey = (name: string) => string;

export const foldCase: PathKey = (name) => name.normalize().toLowerCase();

/** The disk is asked, since a Mac's may heed case, and one mounted on Linux may not. */
export function ignoresCase(folder: string): boolean {
  const name = lookAt(path.join(folder, '.git'))
    ? '.git'
    : listingOf(folder).find((each) => /[a-z]/i.test(each));
  if (name === undefined) return false;
  const swapped = name.replace(/[a-z]/gi, (letter) =>
    /[A-Z]/.test(letter) ? letter.toLowerCase() : letter.toUpperCase(),
  );
  return lookAt(path.join(folder, swapped)) !== undefined && !listingOf(folder).includes(swapped);
}

export function pathKeyIn(root: string): PathKey {
  return ignoresCase(root) ? foldCase : (name) => name;
}

/** A path from the root, with each part that exists spelt as its folder lists it. */
export function spellingOnDisk(root: string, name: string): string {
  if (!ignoresCase(root)) return name;
  const parts: string[] = [];
  for (const part of name.split('/')) {
    const listed = listingOf(path.join(root, ...parts));
    const other = listed.includes(part.normalize())
      ? undefined
      : listed.find((each) => foldCase(each) === foldCase(part));
    parts.push(other ?? part);
  }
  return parts.join('/');
}

/**
 * False where a path from the root reaches a file that is really called something else: by another
 * letter case, or through a link among its folders.
 */
export function isOwnName(root: string, name: string, platform = process.platform): boolean {
  const file = path.join(root, name);
  const stat = lookAt(file);
  const resolvable = stat?.isSymbolicLink() ? path.dirname(file) : file;
  if (realPath(resolvable).normalize() !== resolvable.normalize()) return false;
  // Linux resolves a path without correcting its case, as on WSL's /mnt/c or in Docker on a Mac.
  const wasCorrected = usuallyIgnoresCase(platform) && resolvable === file;
  return !stat || wasCorrected || !ignoresCase(root) || isListed(root, name);
}

/** Whether writing to a path would replace a file that is really called something else. */
export function isTakenByOther(root: string, name: string, platform = process.platform): boolean {
  if (!lookAt(path.join(root, name)) || isOwnName(root, name, platform)) return false;
  // For a moment after `A.js` is removed, Linux may still find it in its cache as `a.js`.
  return platform !== 'linux' || isListed(root, spellingOnDisk(root, name));
}

/** Whether each part of a path is listed by its folder in just that letter case. */
function isListed(root: string, name: string): boolean {
  const parts = name.normalize().split('/');
  return parts.every((part, at) =>
    listingOf(path.join(root, ...parts.slice(0, at))).includes(part),
  );
}

function listingOf(folder: string): string[] {
  return canRead(folder) ? namesIn(folder).map((name) => name.normalize()) : [];
}

/** Whether a file, or a folder above it, may have been renamed to another letter case since then. */
export function isRespeltSince(root: string, name: string, since: number): boolean {
  const [parts, onDisk] = [name.split('/'), spellingOnDisk(root, name).split('/')];
  return parts.some(
    (part, at) =>
      part !== onDisk[at] &&
      (lookAt(path.join(root, ...onDisk.slice(0, at + 1)))?.ctimeMs ?? 0) > since,
  );
}
