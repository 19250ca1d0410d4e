// What the checks are asked, and what one round of them gives.
import { Config } from '../contract/config.ts';
import type { FileState } from '../contract/dispatch.ts';
import type { Ownership } from '../contract/owner.ts';
import { Snapshot } from '../contract/snapshot.ts';
import type { Change } from '../git/changes.ts';
import type { ObjectStore } from '../git/objects.ts';
import type { Repository } from '../git/repository.ts';
import { environmentFor } from './environment.ts';
import { type Checkout, pointingAt } from './own-code.ts';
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
  /** The baseline is run only where that can change the result, and not just to explain it. */
  skipsExplaining?: boolean;
}

/** What a fresh checkout is made of, where that is not the baseline and all of the agent's work. */
export interface PatchTarget {
  base?: Snapshot;
  carries?: (change: ChangeToCheck) => boolean;
  /** The repository whose installed packages are copied in. */
  packagesFrom?: Repository;
}

export interface Round {
  runs: CheckRun[];
  /** What the checks changed in the worktree, as they left it. */
  wrote: FileState[];
  /** The changed files, other than source code, that the checks wrote again, alike or not. */
  rewritten: Set<string>;
}

export const NOTHING_WRITTEN: Omit<Round, 'runs'> = { wrote: [], rewritten: new Set() };

export function environmentOf(
  { before }: GateRequest,
  checkout: Checkout,
  isolated: NodeJS.ProcessEnv = {},
): NodeJS.ProcessEnv {
  return { ...environmentFor(before.top.head), ...pointingAt(checkout, isolated) };
}
