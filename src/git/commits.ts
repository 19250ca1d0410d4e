import { diffCommits } from './changes.ts';
import { askGit, git, records } from './run.ts';

export interface Commit {
  id: string;
  parents: string[];
  subject: string;
  /** The paths that the commit itself changes. For a merge, those that were resolved or altered. */
  paths: string[];
}

export interface LoggedCommit extends Commit {
  /** Of a symmetric range: `<` for its left side, and `>` for its right. */
  side: string;
  /** Author, author time and subject: what a rebase keeps. */
  authorship: string;
}

/** The commits behind `tip` that none of the known commits leads to. */
export async function newSince(root: string, tip: string, known: string[]): Promise<Set<string>> {
  const input = [tip, ...known.map((id) => `^${id}`), ''].join('\n');
  // A branch that was deleted since may have been pruned.
  const output = await git(root, ['rev-list', '--ignore-missing', '--stdin'], { input });
  return new Set(records(output, '\n'));
}

export async function logCommits(root: string, ...selection: string[]): Promise<LoggedCommit[]> {
  const format = '--format=%x00%x00%m%H %P%n%ae %at %s';
  const flags = [
    ...['--left-right', '--topo-order', '--root', '--no-renames', '--name-only', '-z'],
    '--ignore-submodules=none',
  ];
  const output = await git(root, ['log', format, ...flags, ...selection, '--']);
  // No path is empty, so two NULs in a row can only start a commit.
  return output
    .split(/\0{2,}/)
    .filter(Boolean)
    .map((record) => {
      const [header = '', ...paths] = records(record.replace('\0\n', '\0'), '\0');
      const [ids = '', authorship = ''] = header.split('\n');
      const [id = '', ...parents] = ids.slice(1).trim().split(' ');
      const subject = authorship.split(' ').slice(2).join(' ');
      return { id, parents, subject, paths, side: ids.charAt(0), authorship };
    });
}

/** The files that a merge's author resolved or altered. `--cc` leaves out what git merged itself. */
export async function alteredInMerge(root: string, id: string): Promise<string[]> {
  const flags = ['diff-tree', '-r', '--no-commit-id', '--no-renames'];
  const paths = records(await git(root, [...flags, '-c', '--name-only', '-z', id]), '\0');
  if (!paths.length) return [];
  const patch = await git(root, [...flags, '--cc', '-U0', id]);
  const altered = new Set(
    patch
      .split(/^diff --cc /m)
      .filter((part) => /^(?:@@@|Binary|new file|deleted file|mode )/m.test(part))
      .map((part) => part.slice(0, part.indexOf('\n'))),
  );
  // Git quotes a name that has a quote or a control character in it. Those count as altered.
  return paths.filter((file) => altered.has(file) || /["\\\p{Cc}]/u.test(file));
}

/** The commits that lead to `to` and not to `from`. Either may be an unborn branch's `null`. */
export async function commitsBetween(
  root: string,
  from: string | null,
  to: string | null,
): Promise<Set<string>> {
  return to && to !== from ? newSince(root, to, from ? [from] : []) : new Set();
}

/** The files that a merge takes whole from one parent, although the other had changed them. */
export async function oneSidedInMerge(root: string, { id, parents }: Commit): Promise<string[]> {
  const [ours = '', theirs = ''] = parents;
  const base = (await askGit(root, ['merge-base', ours, theirs])) ?? null;
  const droppedFrom = async (side: string, other: string): Promise<string[]> => {
    const [changed, sinceSide, sinceOther] = await Promise.all([
      diffCommits(root, base, side),
      diffCommits(root, side, id),
      diffCommits(root, other, id),
    ]);
    // If an older file is gone, the other side may have renamed it, and git carries the change over.
    const mayBeRenamed = (path: string): boolean =>
      sinceSide.get(path)!.after === null && changed.get(path)!.before !== null;
    return [...changed.keys()].filter(
      (path) => sinceSide.has(path) && !sinceOther.has(path) && !mayBeRenamed(path),
    );
  };
  return [...(await droppedFrom(ours, theirs)), ...(await droppedFrom(theirs, ours))];
}

/** Every path that one of the commits changes. */
export function pathsIn(commits: Commit[]): Set<string> {
  return new Set(commits.flatMap(({ paths }) => paths));
}
