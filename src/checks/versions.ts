// The versions of the code that a fresh checkout can hold.
import type { FileState } from '../contract/dispatch.ts';
import { statesAfter } from '../git/changes.ts';
import type { ChangeToCheck, GateRequest } from './request.ts';

export interface CodeVersion {
  /** The files that are laid over the baseline. */
  overlay: FileState[];
  /** The changes that this version leaves out. Its installed packages must not reflect them either. */
  undone: ChangeToCheck[];
}

/** The agent's changes and what it merged, with nobody else's. */
export function ownWork({ changes, fresh }: GateRequest): ChangeToCheck[] {
  const isOwn = ({ owner }: ChangeToCheck): boolean => owner === 'agent' || owner === 'merge';
  return changes.filter((change) => (fresh?.carries ?? isOwn)(change));
}

/**
 * The changes that the first round tests in a checkout. Listing one under `not_mine` does not spare
 * it.
 */
export function askedWork(request: GateRequest): ChangeToCheck[] {
  const disowned = request.changes.filter(({ reason }) => reason === 'disowned');
  return [...ownWork(request), ...(request.fresh?.carries ? [] : disowned)];
}

export function withChanges(changes: ChangeToCheck[]): CodeVersion {
  return { overlay: statesAfter(changes.filter(({ inside }) => !inside)), undone: [] };
}

/** The tree as it was before the agent started. */
export function plainBaseline({ changes }: GateRequest): CodeVersion {
  return { overlay: [], undone: changes };
}

/** The tested tree without the agent's changes to some paths. Others' changes and merges stay. */
export function baselineUnder(tested: ChangeToCheck[], own: ReadonlySet<string>): CodeVersion {
  const undone = tested.filter(({ path }) => own.has(path));
  if (undone.length === tested.length) return { overlay: [], undone };
  // If the agent edited a merged file, `before` is the merged version, and not the baseline's.
  const found = tested.map((each) => (own.has(each.path) ? { ...each, after: each.before } : each));
  return { ...withChanges(found), undone };
}

export function withFilesReplaced(version: CodeVersion, files: FileState[]): CodeVersion {
  return { ...version, overlay: [...version.overlay, ...files] };
}
