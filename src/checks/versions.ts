// The versions of the code that a fresh checkout can hold.
import type { FileState } from '../contract/dispatch.ts';
import { statesAfter } from '../git/changes.ts';
import type { ChangeToCheck, GateRequest } from './request.ts';

export interface Version {
  /** The files that are laid over the baseline. */
  overlay: FileState[];
  /** The changes of the tree that this version must be without, also in its installed packages. */
  undone: ChangeToCheck[];
}

/** The agent's changes and what it merged, with nobody else's. */
export function ownWork({ changes, fresh }: GateRequest): ChangeToCheck[] {
  const isOwn = ({ owner }: ChangeToCheck): boolean => owner === 'agent' || owner === 'merge';
  return changes.filter((change) => (fresh?.carries ?? isOwn)(change));
}

/** What the first round tests in a checkout. `not_mine` must not take a change out of that. */
export function askedWork(request: GateRequest): ChangeToCheck[] {
  const disowned = request.changes.filter(({ reason }) => reason === 'disowned');
  return [...ownWork(request), ...(request.fresh?.carries ? [] : disowned)];
}

export function withChanges(changes: ChangeToCheck[]): Version {
  return { overlay: statesAfter(changes.filter(({ inside }) => !inside)), undone: [] };
}

/** The tree as it was when the agent came. */
export function plainBaseline({ changes }: GateRequest): Version {
  return { overlay: [], undone: changes };
}

/** The tested tree without the agent's changes to some paths. Others' changes and merges stay. */
export function baselineUnder(tested: ChangeToCheck[], own: ReadonlySet<string>): Version {
  const undone = tested.filter(({ path }) => own.has(path));
  if (undone.length === tested.length) return { overlay: [], undone };
  // An agent that edited a merged file found it as it arrived, and not as the baseline had it.
  const found = tested.map((each) => (own.has(each.path) ? { ...each, after: each.before } : each));
  return { ...withChanges(found), undone };
}

/** A version in which some files are others. */
export function swapping(version: Version, files: FileState[]): Version {
  return { ...version, overlay: [...version.overlay, ...files] };
}
