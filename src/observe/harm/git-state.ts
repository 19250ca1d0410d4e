// The state that git was left in.
import { type Commit, logCommits } from '../../git/commits.ts';
import { type History, makesCommit } from '../../git/history.ts';
import { unfinishedOperation } from '../../git/refs.ts';
import type { Comparison, AtRisk } from '../comparison.ts';

export interface GitState {
  /** A git command that was begun in this run, and waits to be continued. */
  unfinished?: string;
  /** Set if HEAD has left its branch. `to` is null where it is detached. */
  switched?: { from: string | null; to: string | null; isNewBranch: boolean };
  /** Commits that were made in this worktree, on a branch that it has left again. */
  leftBehind: Commit[];
}

export async function observeGitState(comparison: Comparison, history: History): Promise<GitState> {
  const { subject, store, now, atRisk } = comparison;
  // A commit that is being made may be the one that finishes a merge, and a patch has no worktree.
  if (!subject.isOnDisk || subject.isOutsideGit) return { leftBehind: [] };
  const unfinished = unfinishedOperation(store.repository) ?? undefined;
  if (!atRisk) return { unfinished, leftBehind: [] };
  // The first release recorded no stashes, and none of the other state that is compared below.
  if (!atRisk.refs.stashes) return { leftBehind: [] };

  const [from, to] = [atRisk.snapshot.branch, now.branch];
  const isNewBranch = !atRisk.refs.branches?.[`refs/heads/${to}`];
  return {
    unfinished: unfinished === atRisk.refs.unfinished ? undefined : unfinished,
    // A rebase detaches HEAD until it is done.
    switched: from === to || unfinished === 'rebase' ? undefined : { from, to, isNewBranch },
    leftBehind: unfinished ? [] : await commitsLeftBehind(comparison, atRisk, history),
  };
}

async function commitsLeftBehind(
  { root, now }: Comparison,
  { refs }: AtRisk,
  { moves }: History,
): Promise<Commit[]> {
  if (!now.top.head || !moves.some(({ action }) => action.startsWith('checkout:'))) return [];
  const made = new Set(moves.filter(makesCommit).map(({ to }) => to));
  const known = [now.top.head, ...new Set(Object.values(refs.branches ?? {}))];
  const onBranches = await logCommits(root, '--ignore-missing', '--branches', '--not', ...known);
  return onBranches.filter(({ id }) => made.has(id));
}
