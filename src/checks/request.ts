// The input of the checks, and the result of running each of them once: a round.
import type { Config } from '../contract/config.ts';
import type { FileState } from '../contract/dispatch.ts';
import type { Ownership } from '../contract/owner.ts';
import type { Snapshot } from '../contract/snapshot.ts';
import type { Change } from '../git/changes.ts';
import type { ObjectStore } from '../git/objects.ts';
import type { Repository } from '../git/repository.ts';
import type { CheckRun } from './run.ts';
import type { NamedCheck } from './select.ts';

export type ChangeToCheck = Change & Ownership;

export interface GateRequest {
  store: ObjectStore;
  config: Config;
  checks: NamedCheck[];
  before: Snapshot;
  now: Snapshot;
  changes: ChangeToCheck[];
  /** The ignored files that have changed. */
  ignored: string[];
  /** Reads the tree again. */
  reread: () => Promise<Snapshot>;
  /** Set to run in a fresh checkout, and not in place. */
  fresh?: PatchTarget;
  /** The brief lets the agent change what the checks run. */
  mayChangeChecks: boolean;
  /** A folder outside git has no baseline to check out, and no place for state. */
  isOutsideGit?: boolean;
  /** The worktree is the work merged with a later base, as CI checks out a pull request. */
  isMergedWithBase?: boolean;
  /** When the dispatch began. A pass from then on may be reused. */
  reuseSince?: number;
  /** Runs the baseline only if that can change the result, and not just to explain a failure. */
  skipsExplaining?: boolean;
}

/** By default a fresh checkout holds the baseline and all of the agent's work. A job sets these. */
export interface PatchTarget {
  /** Checked out in place of the baseline. */
  base?: Snapshot;
  /** Picks the changes that are laid over it. */
  carries?: (change: ChangeToCheck) => boolean;
  /** The repository whose installed packages are copied in. */
  packagesFrom?: Repository;
}

export interface Round {
  runs: CheckRun[];
  /** The files that the checks changed in the worktree, as they left them. */
  wrote: FileState[];
  /**
   * The changed files, other than source code, that the checks wrote again, even with the same
   * content.
   */
  rewritten: Set<string>;
}

export const NOTHING_WRITTEN: Omit<Round, 'runs'> = { wrote: [], rewritten: new Set() };
