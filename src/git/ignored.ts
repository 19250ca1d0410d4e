// Lists the files behind git's ignored entries, within limits, however large a folder is.
import { type Dir, opendirSync, type Stats } from 'node:fs';
import path from 'node:path';
import { errnoOf } from '../contract/errors.ts';
import type { PathMatcher } from '../contract/fence.ts';
import type { Snapshot } from '../contract/snapshot.ts';
import { lookAt } from '../system/files.ts';
import { askGit, records } from './run.ts';

export interface FoundFile {
  path: string;
  stat: Stats;
}

export interface Search {
  /** For files, and for folders with their closing slash. */
  skip: PathMatcher;
  /** The most files to find in all, and under any one entry. */
  most: number;
  mostInFolder: number;
}

/** The regular files among some entries and under them, and the entries that a limit cut short. */
export function findFiles(
  root: string,
  entries: string[],
  search: Search,
): { files: FoundFile[]; unwatched: string[] } {
  const files: FoundFile[] = [];
  const unwatched: string[] = [];
  // Single files near the root come first, so that no large folder can crowd `.env` out.
  const rank = (entry: string): number => entry.split('/').length + Number(entry.endsWith('/'));
  for (const entry of entries.toSorted((a, b) => rank(a) - rank(b))) {
    if (search.skip(entry)) continue;
    const room = Math.min(search.mostInFolder, search.most - files.length);
    const { found, isWhole } = walk(root, entry, room, search.skip);
    for (const file of found) files.push(file);
    if (!isWhole) unwatched.push(entry);
  }
  return { files, unwatched };
}

/** Breadth first. Links are not followed. */
function walk(
  root: string,
  entry: string,
  room: number,
  skip: PathMatcher,
): { found: FoundFile[]; isWhole: boolean } {
  const found: FoundFile[] = [];
  const queue = [entry];
  let isWhole = true;
  for (const name of queue) {
    if (found.length >= room) return { found, isWhole: false };
    if (name.endsWith('/')) {
      // Folders and skipped names take time too, so they count towards a looser limit.
      const listing = firstNamesIn(path.join(root, name), 4 * room - queue.length);
      isWhole &&= listing.isWhole;
      for (const inner of listing.names) {
        if (inner !== '.git/' && !skip(name + inner)) queue.push(name + inner);
      }
    } else {
      const stat = lookAt(path.join(root, name));
      if (stat?.isFile()) found.push({ path: name, stat });
    }
  }
  return { found, isWhole };
}

/** A folder's name ends with a slash. Unlike `readdir`, this is quick in a folder of any size. */
function firstNamesIn(folder: string, most: number): { names: string[]; isWhole: boolean } {
  const names: string[] = [];
  let listing: Dir | undefined;
  try {
    listing = opendirSync(folder);
    for (let entry = listing.readSync(); entry; entry = listing.readSync()) {
      if (names.length >= most) return { names, isWhole: false };
      names.push(entry.isDirectory() ? `${entry.name}/` : entry.name);
    }
    return { names, isWhole: true };
  } catch (error) {
    return { names, isWhole: errnoOf(error) === 'ENOENT' };
  } finally {
    listing?.closeSync();
  }
}

/** Stays the same while a file is written to, and changes when another takes its name. */
export function identityOf({ ino, birthtimeMs }: Stats): string {
  return `${ino}:${birthtimeMs}`;
}

/** When a watched file was made. It is 0 where the file system does not say. */
export function birthOf({ identity = '' }: { identity?: string }): number {
  return Number(identity.split(':')[1] ?? 0);
}

/** The ignored paths of the worktree, its submodules and nested repositories, from the root. */
export function ignoredEntriesOf({ top, nested }: Snapshot): string[] {
  return [top, ...nested].flatMap(({ prefix, ignored }) => ignored.map((name) => prefix + name));
}

export async function ignoredAmong(root: string, paths: string[]): Promise<string[]> {
  if (!paths.length) return [];
  // `check-ignore` refuses literal pathspecs, so `./` keeps a name such as `:!a` from being a pattern.
  const input = paths.map((path) => `./${path}\0`).join('');
  const options = { input, env: { GIT_LITERAL_PATHSPECS: '0' } };
  const answer = await askGit(root, ['check-ignore', '--no-index', '-z', '--stdin'], options);
  return records(answer, '\0').map((name) => name.slice('./'.length));
}
