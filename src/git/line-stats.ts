import { undiffedAmong } from './attributes.ts';
import { differOf, type Lines } from './blob-diff.ts';
import { type Change, isDiffable, mayHoldRename, pathsOf } from './changes.ts';
import type { ObjectStore } from './objects.ts';
import { askGit, records } from './run.ts';

export interface Rename extends Lines {
  from: string;
  to: string;
}

export interface LineStats {
  /** By path, with a rename counted as a deletion and a creation. Absent where unmeasurable. */
  lines: Map<string, Lines>;
  renames: Rename[];
  /** The renames, and pairs that share some content but too little for git to call them that. */
  rewrites: Rename[];
  /** Files whose attributes say `-diff` or `binary`, so that `git diff` counts no line of them. */
  undiffed: string[];
  /** The same by the user's `diff.algorithm`, which may count more lines than git's default. */
  asConfigured?: LineStats;
}

/** Has git count lines and pair renames. */
export async function measureChanges(store: ObjectStore, all: Change[]): Promise<LineStats> {
  const changes = all.filter(isDiffable);
  if (!changes.length) return { lines: new Map(), renames: [], rewrites: [], undiffed: [] };

  const [diff, algorithm, undiffed] = await Promise.all([
    differOf(store, changes),
    askGit(store.repository.root, ['config', 'diff.algorithm']),
    undiffedAmong(store.repository, pathsOf(changes)),
  ]);
  const measureBy = (...flags: string[]): Promise<LineStats> =>
    measure(changes, undiffed, (renames) => diff('--numstat', '-l0', renames, ...flags));
  const [stats, asConfigured] = await Promise.all([
    measureBy(),
    algorithm ? measureBy(`--diff-algorithm=${algorithm}`) : undefined,
  ]);
  return { ...stats, asConfigured };
}

async function measure(
  changes: Change[],
  undiffed: string[],
  diff: (renames: string) => Promise<string>,
): Promise<LineStats> {
  const numstat = async (renames: string): Promise<string[]> => records(await diff(renames), '\n');

  const [plain, renamed = [], rewritten = []] = await Promise.all(
    ['--no-renames', ...(mayHoldRename(changes) ? ['-M', '-M20%'] : [])].map(numstat),
  );
  // A line is `ADDED\tREMOVED\tINDEX`, or ends in `FROM => TO` for a rename.
  const read = (line: string): Rename => {
    const [added, removed, names = ''] = line.split('\t');
    const [from = '', to = ''] = names.split(' => ').map((index) => changes[Number(index)]!.path);
    // A binary file has `-` for both.
    return { from, to, added: Number(added) || 0, removed: Number(removed) || 0 };
  };
  return {
    lines: new Map(plain!.map(read).map((lines) => [lines.from, lines])),
    renames: renamed.map(read).filter(({ to }) => to),
    rewrites: rewritten.map(read).filter(({ to }) => to),
    undiffed,
  };
}
