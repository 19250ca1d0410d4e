// Has git compare any pairs of blobs, by putting them into two flat trees under their indexes.
import type { Entry } from '../contract/snapshot.ts';
import { reading, writing, type ObjectStore } from './objects.ts';
import { git, records } from './run.ts';

export interface Pair {
  before: Entry;
  after: Entry;
}

export interface Hunk {
  /** The gaps between lines of the older version that it lies between, counted from zero. */
  from: number;
  to: number;
  removed: string[];
  added: string[];
}

/** Gives a function that runs `diff-tree` on the pairs. A pair's path is its index. */
export async function differOf(
  store: ObjectStore,
  pairs: Pair[],
): Promise<(...flags: string[]) => Promise<string>> {
  const { root } = store.repository;
  const listing = (side: keyof Pair): string =>
    pairs
      .map(({ [side]: entry }, index) =>
        entry ? `${entry.mode} blob ${entry.oid}\t${index}\n` : '',
      )
      .join('');
  const input = `${listing('before')}\n${listing('after')}\n`;
  const trees = await git(root, ['mktree', '--missing', '--batch'], { input, env: writing(store) });
  return (...flags) =>
    git(root, ['diff-tree', ...flags, ...records(trees, '\n')], { env: reading(store) });
}

/** The hunks of each pair, without context. A binary file has none. */
export async function hunksOf(store: ObjectStore, pairs: Pair[]): Promise<Hunk[][]> {
  const all = pairs.map((): Hunk[] => []);
  if (!pairs.length) return all;
  const diff = await differOf(store, pairs);
  let hunks: Hunk[] = [];
  let hunk: Hunk | undefined;
  for (const line of (await diff('-p', '-U0', '--no-renames')).split('\n')) {
    if (line.startsWith('diff --git ')) {
      [hunks, hunk] = [all[Number(/\d+$/.exec(line))]!, undefined];
    } else if (line.startsWith('@@')) hunks.push((hunk = startHunk(line)));
    else if (line.startsWith('-')) hunk?.removed.push(line.slice(1));
    else if (line.startsWith('+')) hunk?.added.push(line.slice(1));
  }
  return all;
}

function startHunk(header: string): Hunk {
  const [, start, length = '1'] = /-(\d+)(?:,(\d+))?/.exec(header) ?? [];
  const from = Number(start) - (length === '0' ? 0 : 1);
  return { from, to: from + Number(length), removed: [], added: [] };
}
