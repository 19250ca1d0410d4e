// Copies a file or folder into a checkout, so that no link in the copy leads back to the user's.
// An earlier copy is brought up to date in place, and ends as a new one would be.
import * as fs from 'node:fs';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { lookAt } from './files.ts';
import { insideRoot, locate, realPath } from './paths.ts';
import { removeFolder } from './remove.ts';

export interface CopyTarget {
  /** The checkout. A link into one of `trees` is turned to the same place in it. */
  root: string;
  trees: string[];
  /** A file of more bytes than this gets a link in place of a copy. */
  linkAbove?: number;
  signal?: AbortSignal;
}

/** Tells later whether the source or the copy has changed. Nobody can set a file's `ctime` back. */
export interface CopyNotes {
  /** An original whose `ctime` is earlier was copied as it is. */
  readAt: number;
  /** A copy whose `ctime` is earlier was last written by us. */
  doneAt: number;
  /** The inodes of each folder and its copy, since moving a folder changes no time inside it. */
  folders: Record<string, string>;
  bytes: number;
}

/** FAT has the coarsest file times. */
const CLOCK_STEP_MS = 2000;
const PAUSE_EVERY_MS = 50;

/**
 * Does nothing if the source is missing, or a link leads `to` out of the checkout. `earlier` is from
 * the call that made what is at `to`. Unlike `fs.cp`, this keeps up with `cp -a`.
 */
export async function copyFolder(
  from: string,
  to: string,
  target: CopyTarget,
  earlier?: CopyNotes,
): Promise<CopyNotes | undefined> {
  // The source itself may be a link, which must not be carried over as one.
  const source = realPath(from);
  if (!fs.existsSync(source) || insideRoot(target.root, to) === undefined) return undefined;
  fs.mkdirSync(path.dirname(to), { recursive: true });
  return new Copying(source, to, target, earlier).run();
}

/** Removes the files and folders that were put into a copy since it was made. */
export function dropAdditions(to: string, { folders, doneAt }: CopyNotes): void {
  for (const place of Object.keys(folders)) {
    const folder = to + place;
    const stat = lookAt(folder);
    // Through a link in place of a folder above, this could be a folder of the user's.
    if (!stat?.isDirectory() || stat.ctimeMs < doneAt || realPath(folder) !== folder) continue;
    for (const name of fs.readdirSync(folder)) {
      const file = path.join(folder, name);
      const added = fs.lstatSync(file);
      const isOurs = added.isDirectory()
        ? place + path.sep + name in folders
        : added.ctimeMs < doneAt;
      if (!isOurs) removeFolder(file);
    }
  }
}

/** A `place` is a path below the source or the copy, such as `/lib/a.js`. It is empty for the top. */
class Copying {
  readonly #source: string;
  readonly #to: string;
  readonly #target: CopyTarget;
  readonly #earlier?: CopyNotes;
  readonly #folders: CopyNotes['folders'] = {};
  /** The folders still to be filled, and whether each is the earlier copy's. */
  readonly #queue: [place: string, isOld: boolean][] = [];
  readonly #flags: number;
  #bytes = 0;

  constructor(source: string, to: string, target: CopyTarget, earlier?: CopyNotes) {
    this.#source = source;
    this.#to = to;
    this.#target = target;
    this.#earlier = earlier;
    // Without `EXCL` each new file is truncated, which makes ext4 write it to the disk at once.
    const mayOverwrite = !earlier && lookAt(to) !== undefined;
    this.#flags = fs.constants.COPYFILE_FICLONE | (mayOverwrite ? 0 : fs.constants.COPYFILE_EXCL);
  }

  async run(): Promise<CopyNotes> {
    const readAt = Date.now() - CLOCK_STEP_MS;
    this.#copy('', this.#earlier !== undefined);
    let pauseAt = 0;
    for (const [place, isOld] of this.#queue) {
      if (performance.now() > pauseAt) {
        // The pause lets Ctrl-C through.
        await setImmediate(undefined, { signal: this.#target.signal });
        pauseAt = performance.now() + PAUSE_EVERY_MS;
      }
      this.#fill(place, isOld);
    }
    return { readAt, doneAt: this.#timeOnDisk(), folders: this.#folders, bytes: this.#bytes };
  }

  #fill(place: string, isOld: boolean): void {
    const names = fs.readdirSync(this.#source + place).filter((name) => name !== '.git');
    if (isOld) {
      const wanted = new Set(names);
      for (const name of fs.readdirSync(this.#to + place)) {
        if (!wanted.has(name)) removeFolder(path.join(this.#to, place, name));
      }
    }
    for (const name of names) this.#copy(place + path.sep + name, isOld);
  }

  #copy(place: string, mayBeThere: boolean): void {
    const [file, copy] = [this.#source + place, this.#to + place];
    const stat = lookAt(file);
    const old = mayBeThere ? lookAt(copy) : undefined;
    if (stat?.isDirectory()) return this.#copyFolder(place, stat, old);

    const link = stat && this.#linkFor(file, stat);
    if (link !== undefined) {
      if (old?.isSymbolicLink() && fs.readlinkSync(copy) === link) return;
      if (old) removeFolder(copy);
      return fs.symlinkSync(
        link,
        copy,
        lookAt(realPath(file))?.isDirectory() ? 'junction' : 'file',
      );
    }
    this.#bytes += stat?.size ?? 0;
    if (stat && old && this.#isUnchanged(stat, old)) return;
    if (old) removeFolder(copy);
    if (!stat?.isFile()) return;
    fs.copyFileSync(file, copy, this.#flags);
    // Python's compiled files, and make, go by the times of the sources.
    fs.utimesSync(copy, stat.atimeMs / 1000, stat.mtimeMs / 1000);
  }

  #copyFolder(place: string, stat: fs.Stats, old?: fs.Stats): void {
    const copy = this.#to + place;
    const pairWith = ({ ino, mode }: fs.Stats): string => `${stat.ino} ${ino} ${mode}`;
    const isOld = old !== undefined && this.#earlier?.folders[place] === pairWith(old);
    if (old && !isOld) removeFolder(copy);
    if (!isOld) fs.mkdirSync(copy, { recursive: true });
    this.#folders[place] = pairWith(isOld ? old : fs.lstatSync(copy));
    this.#queue.push([place, isOld]);
  }

  /** The size and `mtime` are compared too, in case a clock was set back or a file server's lags. */
  #isUnchanged(stat: fs.Stats, old: fs.Stats): boolean {
    return (
      stat.ctimeMs < this.#earlier!.readAt &&
      old.ctimeMs < this.#earlier!.doneAt &&
      stat.mode === old.mode &&
      stat.size === old.size &&
      Math.abs(stat.mtimeMs - old.mtimeMs) < 1
    );
  }

  /** Where the copy leads, if it is to be a link. */
  #linkFor(file: string, stat: fs.Stats): string | undefined {
    const { root, trees, linkAbove = Infinity } = this.#target;
    if (!stat.isSymbolicLink()) return stat.size > linkAbove ? file : undefined;
    const text = fs.readlinkSync(file);
    const leadsTo = path.resolve(path.dirname(file), text);
    const inSource = insideRoot(this.#source, leadsTo);
    if (inSource !== undefined) return path.isAbsolute(text) ? path.join(this.#to, inSource) : text;
    const inTree = locate(trees, leadsTo);
    return inTree ? path.join(root, inTree.path) : leadsTo;
  }

  /** The file system's clock runs in steps, and so lags behind `Date.now()`. */
  #timeOnDisk(): number {
    if (!lookAt(this.#to)?.isDirectory()) return 0;
    fs.utimesSync(this.#to, new Date(), new Date());
    return fs.lstatSync(this.#to).ctimeMs;
  }
}
