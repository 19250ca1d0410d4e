import type { Stats } from 'node:fs';
import type { Entry } from '../contract/snapshot.ts';
import { foldersAbove } from '../text/folders.ts';

export const MODE = {
  absent: '000000',
  file: '100644',
  executable: '100755',
  link: '120000',
  gitlink: '160000',
};

/** From a mode and an id as git prints them, where zeros mean that there is no file. */
export function toEntry(mode = '0', oid = ''): Entry {
  return Number(mode) === 0 ? null : { mode, oid };
}

export function sameEntry(a: Entry, b: Entry): boolean {
  return a?.mode === b?.mode && a?.oid === b?.oid;
}

/** Stands in for the id of a file that is too large to keep, or cannot be read. */
export function statId(stat: Pick<Stats, 'size' | 'mtimeMs'>): string {
  return `stat:${stat.size}:${stat.mtimeMs}`;
}

export function isStatOnly(entry: Entry): boolean {
  return entry?.oid.startsWith('stat:') ?? false;
}

/** Whether git has a blob for an entry. */
export function hasContent(entry: Entry): entry is NonNullable<Entry> {
  return entry !== null && entry.mode !== MODE.gitlink && !isStatOnly(entry);
}

/** Whether a list of paths, in which a folder ends with a slash, holds a file. */
export function covers(paths: ReadonlySet<string>, file: string): boolean {
  return paths.has(file) || foldersAbove(file).some((folder) => paths.has(folder));
}

/** For a file whose content is not read. */
export function statEntry(stat: Pick<Stats, 'size' | 'mtimeMs'>): NonNullable<Entry> {
  return { mode: MODE.file, oid: statId(stat) };
}
