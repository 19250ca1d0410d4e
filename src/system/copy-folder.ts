// Copies a file or folder into a checkout, so that no link in the copy leads back to the user's.
import * as fs from 'node:fs';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { lookAt } from './files.ts';
import { insideRoot, locate, realPath } from './paths.ts';

export interface CopyTarget {
  /** The checkout. A link into one of `trees` is turned to the same place in it. */
  root: string;
  trees: string[];
  /** A file of more bytes than this gets a link in place of a copy. */
  linkAbove?: number;
  signal?: AbortSignal;
}

/** Does nothing if the source is missing, or a link leads `to` out of the checkout. Unlike `fs.cp`, this keeps up with `cp -a`. */
export async function copyFolder(from: string, to: string, target: CopyTarget): Promise<void> {
  // The source itself may be a link, which must not be carried over as one.
  const source = realPath(from);
  if (!fs.existsSync(source) || insideRoot(target.root, to) === undefined) return;
  fs.mkdirSync(path.dirname(to), { recursive: true });

  const queue: [string, string][] = [[source, to]];
  for (const [at, [file, copy]] of queue.entries()) {
    // The pause lets Ctrl-C through.
    if (at % 500 === 0) await setImmediate(undefined, { signal: target.signal });
    const stat = lookAt(file);
    if (stat?.isDirectory()) {
      fs.mkdirSync(copy, { recursive: true });
      const names = fs.readdirSync(file).filter((name) => name !== '.git');
      for (const name of names) queue.push([path.join(file, name), path.join(copy, name)]);
    } else if (stat?.isSymbolicLink()) {
      const kind = lookAt(realPath(file))?.isDirectory() ? 'junction' : 'file';
      fs.symlinkSync(linkInCopy(file, [source, to], target), copy, kind);
    } else if (stat?.isFile()) copyFile(file, copy, stat, target);
  }
}

function copyFile(file: string, copy: string, stat: fs.Stats, { linkAbove }: CopyTarget): void {
  if (stat.size > (linkAbove ?? Infinity)) return fs.symlinkSync(file, copy);
  fs.copyFileSync(file, copy, fs.constants.COPYFILE_FICLONE);
  // Python's compiled files, and make, go by the times of the sources.
  fs.utimesSync(copy, stat.atime, stat.mtimeMs / 1000);
}

function linkInCopy(link: string, [source, to]: [string, string], target: CopyTarget): string {
  const text = fs.readlinkSync(link);
  const leadsTo = path.resolve(path.dirname(link), text);
  const inSource = insideRoot(source, leadsTo);
  if (inSource !== undefined) return path.isAbsolute(text) ? path.join(to, inSource) : text;
  const inTree = locate(target.trees, leadsTo);
  return inTree ? path.join(target.root, inTree.path) : leadsTo;
}
