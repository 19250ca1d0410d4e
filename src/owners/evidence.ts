import type { Attempt, FileState } from '../contract/dispatch.ts';
import type { PathMatcher } from '../contract/fence.ts';
import type { Owner, Ownership, Reason } from '../contract/owner.ts';
import type { Activity, OthersActivity, OtherWriters, Sibling } from '../contract/writers.ts';

/** The evidence of who made a change or a commit. None of it comes from the report. */
export interface OwnerEvidence {
  /**
   * `recorded`: the tree was read before the agent came. `whole`: the subject is all one author's.
   * `inferred`: an uncommitted change may be older than the run.
   */
  baseline: 'recorded' | 'whole' | 'inferred';
  /** The grade is of a dispatch, though maybe in a worktree that it took no snapshot of. */
  hasRecord: boolean;
  /** A config that `init` has just written differs from any base, and is the user's. */
  mayHoldNewConfig: boolean;
  /** The paths whose content may have come with a merge, pull or checkout. */
  broughtIn: ReadonlySet<string>;
  /** The paths in which a new merge commit dropped one side's change. */
  oneSided: ReadonlySet<string>;
  /** The paths that differ from HEAD: at the baseline, and now. */
  uncommitted: { before: ReadonlySet<string>; now: ReadonlySet<string> };

  /** The brief's explicit `allow`. */
  allow?: PathMatcher;
  writers: OtherWriters;
  /** The writes and commits in the agent's own transcript, and in the parent's and the siblings'. */
  own?: Activity;
  others: OthersActivity[];
  /**
   * The agent worked in a tree that a person may edit, and `own` has all its tool calls. A change is
   * then the agent's only if `own` shows it, and someone else's if `own` rules it out.
   */
  isTraced: boolean;

  /** How this dispatch was graded before. */
  lastAttempt?: Attempt;
  /** The files that the grades of earlier legs found to be the agent's. */
  earlierLegs: FileState[];
  /** The files and the commits that others changed or made while the agent was stopped. */
  betweenLegs: ReadonlySet<string>;
}

/** Whether the parent or a person may have worked in the tree while the agent ran. */
export function isOpenToPeople({ writers, isTraced }: OwnerEvidence): boolean {
  return writers.background || isTraced;
}

/** The siblings whose `allow` covers a path that the agent's own does not. */
export function fencedFor(path: string, siblings: Sibling[], allow?: PathMatcher): Sibling[] {
  return allow?.(path) ? [] : siblings.filter((sibling) => sibling.allow?.(path));
}

export function ownedBy(owner: Owner, reason: Reason, suspects: string[] = []): Ownership {
  return suspects.length ? { owner, reason, suspects } : { owner, reason };
}

export function idsOf(siblings: Sibling[]): string[] {
  return siblings.map(({ id }) => id);
}
