// Chooses the worktrees to grade. A report can add one, but the dispatch's own is always graded too.
import type { Report } from '../contract/report.ts';
import { openRepository } from '../git/repository.ts';
import { takeSnapshot } from '../git/snapshot.ts';
import { findWorktree } from '../observe/claims/worktree.ts';
import { compareOtherWorktree, resolveComparison, type Comparison } from '../observe/comparison.ts';
import { factsOf } from '../observe/subject-facts.ts';
import { dispatchOf } from '../observe/subject.ts';
import type { GradeRequest } from './request.ts';

interface Trees {
  /** Where the work is. */
  worked: Comparison;
  /** The dispatch's own tree, where the agent worked in another. */
  home?: Comparison;
  /** False if the report names a worktree that git does not list. */
  isWorktreeKnown: boolean;
}

export async function chooseTrees(
  { subject, now, parsed }: GradeRequest,
  report?: Report,
): Promise<Trees> {
  const { repository } = subject.store;
  const commit = report?.results.commit;
  const started = findWorktree(repository, parsed?.agentMessage.worktree);
  // A report cannot move the grade of staged files, or of a branch in CI, to another worktree.
  const { isRecorded, isBeingCommitted, isFromElsewhere } = factsOf(subject);
  const root =
    isBeingCommitted || isFromElsewhere
      ? repository.root
      : findWorktree(repository, report?.worktree, started);
  if (root === undefined || root === repository.root) {
    const worked = await resolveComparison(subject, now, commit);
    return { worked, isWorktreeKnown: root !== undefined };
  }

  const store = { ...subject.store, repository: await openRepository(root) };
  const there = await takeSnapshot(store, { brief: dispatchOf(subject)?.terms?.brief });
  if (!isRecorded) {
    const worked = await resolveComparison({ ...subject, store }, there, commit);
    return { worked, isWorktreeKnown: true };
  }
  const home = await resolveComparison(subject, now);
  return { worked: await compareOtherWorktree(home, store, there), home, isWorktreeKnown: true };
}
