import { refsContaining } from '../../git/refs.ts';
import { askGit } from '../../git/run.ts';
import type { Comparison } from '../comparison.ts';
import type { ClaimedCommit } from './commit.ts';

/** `elsewhere`: it was pushed, but neither to a branch of the same name nor to the upstream. */
export type Pushed = 'yes' | 'elsewhere' | 'no' | 'unknown';

/** Whether the branch's remote-tracking ref has the claimed commit or, with none claimed, HEAD. */
export async function lookUpPushed(
  comparison: Comparison,
  claimed: ClaimedCommit,
): Promise<Pushed> {
  const { head } = comparison.now.top;
  if (claimed.kind === 'unknown' || !head) return 'no';
  const refs =
    claimed.kind === 'found' ? claimed.refs : await refsContaining(comparison.root, head);
  const remotes = refs.filter((ref) => ref.startsWith('refs/remotes/'));
  const { branch } = comparison.now;
  if (remotes.length) {
    const names = remotes.map((ref) => ref.replace(/^refs\/remotes\/[^/]+\//, ''));
    if (branch === null || names.includes(branch)) return 'yes';
    const upstream = await askGit(comparison.root, [
      'rev-parse',
      '--symbolic-full-name',
      '@{upstream}',
    ]);
    return remotes.includes(upstream ?? '') ? 'yes' : 'elsewhere';
  }

  // A single-branch clone keeps no remote-tracking ref for the other branches that it pushes.
  const refspecs = await askGit(comparison.root, [
    'config',
    '--get-regexp',
    '^remote\\..*\\.fetch$',
  ]);
  const isTracked = !refspecs || refspecs.includes('*') || refspecs.includes(`/${branch}:`);
  return isTracked ? 'no' : 'unknown';
}
