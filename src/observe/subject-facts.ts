// What follows from the kind of subject. Observers and rules ask these facts, and never the kind.
import type { Subject } from './subject.ts';

export interface SubjectFacts {
  /** A dispatch recorded the repository before the agent came: its files, branches and stashes. */
  isRecorded: boolean;
  /** The files on disk are the subject's. Otherwise its content is only in git's objects. */
  isOnDisk: boolean;
  /** It is a patch that has not been applied to any worktree. */
  isPatch: boolean;
  /** It is what `git commit` is about to record, so its commit does not exist yet. */
  isBeingCommitted: boolean;
  /** Its report was written on another machine, maybe before anyone committed or pushed. */
  isFromElsewhere: boolean;
  isOutsideGit: boolean;
  /** A dispatch or the caller says where the work began, so its commits can be counted. */
  hasKnownStart: boolean;
}

const IN_WORKTREE: SubjectFacts = {
  isRecorded: false,
  isOnDisk: true,
  isPatch: false,
  isBeingCommitted: false,
  isFromElsewhere: false,
  isOutsideGit: false,
  hasKnownStart: true,
};

const FACTS: Record<Subject['kind'], SubjectFacts> = {
  dispatch: { ...IN_WORKTREE, isRecorded: true },
  folder: { ...IN_WORKTREE, isOutsideGit: true },
  range: IN_WORKTREE,
  unrecorded: { ...IN_WORKTREE, hasKnownStart: false },
  branch: { ...IN_WORKTREE, isOnDisk: false, isFromElsewhere: true },
  patch: { ...IN_WORKTREE, isOnDisk: false, isPatch: true },
  staged: { ...IN_WORKTREE, isOnDisk: false, isBeingCommitted: true, hasKnownStart: false },
};

export function factsOf({ kind }: Subject): SubjectFacts {
  return FACTS[kind];
}
