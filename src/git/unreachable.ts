// Commits that no ref leads to any more, and what they held. Each function here starts a fixed
// number of git processes, however many commits there are.
import type { Entry } from '../contract/snapshot.ts';
import { type Difference, emptyTree, parseRawDiff, RAW_DIFF_FLAGS } from './changes.ts';
import { toEntry } from './entry.ts';
import { readStashes } from './refs.ts';
import { askGit, git, gitLines, records } from './run.ts';

const MOST_COMMITS = 2000;
/** More would not fit on a command line. */
const MOST_BASES = 2000;

interface Tip {
  id: string;
  isStash: boolean;
}

export interface Content {
  /** The commit that the changes were made to. */
  base: string | null;
  files: Map<string, Difference>;
}

/**
 * For each tip that no ref leads to, gives the changes that it held or, if git has removed the
 * commit, lists it as `pruned`. A tip that is still reachable is left out.
 */
export async function readUnreachable(
  root: string,
  tips: Tip[],
): Promise<{ pruned: Set<string>; contents: Map<string, Content> }> {
  const input = tips.map(({ id }) => `${id}\n`).join('');
  const walk = ['rev-list', '--parents', '--topo-order', '--reverse', '--ignore-missing'];
  const [kinds, graph] = await Promise.all([
    git(root, ['cat-file', '--batch-check', '--buffer'], { input }),
    git(root, [...walk, '--stdin', '--not', '--all'], { input }),
  ]);
  const pruned = records(kinds, '\n').flatMap((line) => /^(\w+) missing$/.exec(line)?.[1] ?? []);
  const parents = new Map(
    records(graph, '\n').map((line) => [line.split(' ', 1)[0]!, line.split(' ').slice(1)]),
  );
  const bases = branchPoints(parents, new Set(tips.map(({ id }) => id)));
  // A stash's first parent is the commit that it was made on. A third holds its untracked files.
  const unreachable = tips
    .filter(({ id }) => parents.has(id))
    .map(({ id, isStash }) => {
      const [first = null, , untracked = null] = parents.get(id)!;
      return isStash
        ? { id, base: first, untracked }
        : { id, base: bases.get(id)!, untracked: null };
    });
  const diffs = await diffEach(
    root,
    unreachable.flatMap(({ id, base, untracked }) => [base, id, null, untracked]),
  );
  const contents = unreachable.map(({ id, base }, at): [string, Content] => [
    id,
    { base, files: new Map([...diffs[2 * at]!, ...diffs[2 * at + 1]!]) },
  ]);
  return { pruned: new Set(pruned), contents: new Map(contents) };
}

/**
 * For each commit, oldest first, its nearest ancestor that is still reachable or is itself a tip.
 * So in a stack of branches, each branch is given only its own commits.
 */
function branchPoints(
  parents: Map<string, string[]>,
  tips: Set<string>,
): Map<string, string | null> {
  const bases = new Map<string, string | null>();
  for (const [id, own] of parents) {
    const nearest = own.find((parent) => !parents.has(parent) || tips.has(parent));
    bases.set(id, nearest ?? bases.get(own[0] ?? '') ?? null);
  }
  return bases;
}

/** Compares the first commit with the second, the third with the fourth, and so on. */
async function diffEach(
  root: string,
  commits: (string | null)[],
): Promise<Map<string, Difference>[]> {
  if (!commits.length) return [];
  const empty = await emptyTree(root);
  const trees = await git(root, ['cat-file', '--batch-check=%(objectname)', '--buffer'], {
    input: commits.map((id) => `${id ?? empty}^{tree}\n`).join(''),
  });
  const output = await git(root, ['diff-tree', '--stdin', ...RAW_DIFF_FLAGS], {
    // Two trees on each line.
    input: trees.replace(/(\w+)\n(\w+\n)/g, '$1 $2'),
  });
  // Git repeats each line of its input, and then lists the files.
  const parts = output.split(/(?<=^|\0|\n)\w{40,64} \w{40,64}\n/);
  return parts.slice(1).map(parseRawDiff);
}

/** Every file of a commit. */
export async function filesOfCommit(root: string, id: string | null): Promise<Map<string, Entry>> {
  const listing = id ? await git(root, ['ls-tree', '-r', '-z', id]) : '';
  return new Map(
    records(listing, '\0').map((record) => {
      const [mode, , oid] = record.split(/[ \t]/, 3);
      return [record.slice(record.indexOf('\t') + 1), toEntry(mode, oid)];
    }),
  );
}

/** The raw lines and patches of some files, in all commits and stashes since the oldest base. */
export async function readPatchesSince(
  root: string,
  bases: (string | null)[],
  paths: string[],
  onLine: (line: string) => void,
): Promise<void> {
  const commits = [...new Set(bases)].filter((id) => id !== null);
  const hasCommonBase = !bases.includes(null) && commits.length <= MOST_BASES;
  const [stashes, oldest] = await Promise.all([
    readStashes(root),
    hasCommonBase ? askGit(root, ['merge-base', '--octopus', ...commits]) : undefined,
  ]);
  const names = new Set(paths.filter((path) => !path.includes('\n')));
  const starts = [...stashes.map(({ id }) => id), ...(oldest ? [`^${oldest}`] : [])];
  const args = [
    ...['log', '--all', '--stdin', `-${MOST_COMMITS}`, '--format=', '--full-history', '--root'],
    ...['--raw', '--no-abbrev', '-U0', '--no-renames', '--no-ext-diff', '--no-textconv'],
    // A stash is a merge commit, and `log.follow` would clash with several starting points.
    ...['--diff-merges=first-parent', '--no-follow', '--full-index'],
  ];
  await gitLines(root, args, { input: [...starts, '--', ...names, ''].join('\n') }, onLine);
}
