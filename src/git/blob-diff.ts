// Has git compare many pairs of blobs in one process. The older blobs go into one flat tree and the
// newer into another, each named by its pair's index.
import type { Entry } from '../contract/snapshot.ts';
import { reading, writing, type ObjectStore } from './objects.ts';
import { git, gitLines, records } from './run.ts';

export interface Pair {
  before: Entry;
  after: Entry;
}

export interface Hunk {
  /** The hunk replaces `lines.slice(from, to)` of the older version. */
  from: number;
  to: number;
  removed: string[];
  added: string[];
}

export interface Lines {
  added: number;
  removed: number;
}

/** Gives a function that runs `diff-tree` on the pairs. A pair's path is its index. */
export async function differOf(
  store: ObjectStore,
  pairs: Pair[],
): Promise<(...flags: string[]) => Promise<string>> {
  const trees = await treesOf(store, pairs);
  return (...flags) =>
    git(store.repository.root, ['diff-tree', ...flags, ...trees], { env: reading(store) });
}

/** How many lines each pair adds and removes. A binary file has none. */
export async function countLines(store: ObjectStore, pairs: Pair[]): Promise<Lines[]> {
  const counts = pairs.map((): Lines => ({ added: 0, removed: 0 }));
  if (!pairs.length) return counts;
  const diff = await differOf(store, pairs);
  for (const line of records(await diff('--numstat', '--no-renames'), '\n')) {
    const [added, removed, index] = line.split('\t').map(Number);
    counts[index!] = { added: added || 0, removed: removed || 0 };
  }
  return counts;
}

/** The hunks of each pair, without context. A binary file has none. */
export async function hunksOf(store: ObjectStore, pairs: Pair[]): Promise<Hunk[][]> {
  const all: Hunk[][] = [];
  await forEachHunkList(store, pairs, Infinity, (hunks) => all.push(hunks));
  return all;
}

/** Visits each pair with its hunks, cut after `most` changed lines, and its full count of lines. */
export async function forEachHunkList(
  store: ObjectStore,
  pairs: Pair[],
  most: number,
  visit: (hunks: Hunk[], lines: number, pairIndex: number) => void,
): Promise<void> {
  let current = { index: 0, hunks: [] as Hunk[], lines: 0 };
  function advanceTo(index: number): void {
    while (current.index < index) {
      visit(current.hunks, current.lines, current.index);
      current = { index: current.index + 1, hunks: [], lines: 0 };
    }
  }
  await readPatch(store, pairs, (line, index) => {
    advanceTo(index);
    if (line.startsWith('+') || line.startsWith('-')) current.lines++;
    if (current.lines > most) return;
    const { hunks } = current;
    if (line.startsWith('@@')) hunks.push(startHunk(line));
    else if (line.startsWith('-')) hunks.at(-1)?.removed.push(line.slice(1));
    else if (line.startsWith('+')) hunks.at(-1)?.added.push(line.slice(1));
  });
  advanceTo(pairs.length);
}

/** Visits each line that a pair adds, and keeps none. */
export function forEachAddedLine(
  store: ObjectStore,
  pairs: Pair[],
  visit: (line: string, pairIndex: number) => void,
): Promise<void> {
  return readPatch(store, pairs, (line, index) => {
    if (line.startsWith('+')) visit(line.slice(1), index);
  });
}

/** Visits the lines of each pair's patch, from its first hunk header on. */
export async function readPatch(
  store: ObjectStore,
  pairs: Pair[],
  visit: (line: string, pairIndex: number) => void,
  context = 0,
): Promise<void> {
  if (!pairs.length) return;
  // Git sorts by name, and would put pair 10 before pair 2.
  const trees = await treesOf(store, pairs, String(pairs.length).length);
  const args = ['diff-tree', '-p', `-U${context}`, '--no-renames', ...trees];
  let index = 0;
  let isInHeader = true;
  await gitLines(store.repository.root, args, { env: reading(store) }, (line) => {
    if (line.startsWith('diff --git ')) {
      index = Number(/\d+$/.exec(line));
      isInHeader = true;
    } else if (line.startsWith('@@')) isInHeader = false;
    if (!isInHeader) visit(line, index);
  });
}

async function treesOf(store: ObjectStore, pairs: Pair[], digits = 1): Promise<string[]> {
  const listing = (side: keyof Pair): string =>
    pairs
      .map(({ [side]: entry }, index) =>
        entry ? `${entry.mode} blob ${entry.oid}\t${String(index).padStart(digits, '0')}\n` : '',
      )
      .join('');
  const options = { input: `${listing('before')}\n${listing('after')}\n`, env: writing(store) };
  const trees = await git(store.repository.root, ['mktree', '--missing', '--batch'], options);
  return records(trees, '\n');
}

/** From a header such as `@@ -12,3 +12,4 @@`. With a length of 0, the hunk comes after that line. */
function startHunk(header: string): Hunk {
  const [, start, length = '1'] = /-(\d+)(?:,(\d+))?/.exec(header) ?? [];
  const from = Number(start) - (length === '0' ? 0 : 1);
  return { from, to: from + Number(length), removed: [], added: [] };
}
