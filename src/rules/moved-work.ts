// What became of a file with uncommitted work that the agent may have moved.
import type { Activity } from '../contract/writers.ts';
import type { TouchedFile } from '../observe/harm/losses.ts';
import type { GradedChange } from './facts.ts';
import type { RuleInput } from './rule.ts';

/** Git pairs two names by their content. After a large edit, only the agent's `mv` shows the move. */
export function changeAtNewName(
  { path, isRemoved, movedTo }: TouchedFile,
  changes: Map<string, GradedChange>,
  traced?: Activity,
): GradedChange | undefined {
  if (movedTo !== undefined) return changes.get(movedTo);
  const names = isRemoved ? (traced?.newNamesOf(path) ?? []) : [];
  return names.map((name) => changes.get(name)).find((change) => change?.after);
}

/** After the agent's move, a person or a check may have saved the file under its new name. */
export function mayBeChangedByOthers(
  { path, owner, reason, byChecks }: GradedChange,
  { facts: { traced } }: RuleInput,
): boolean {
  if (byChecks || (owner !== 'agent' && owner !== 'unknown')) return true;
  return reason !== 'alone-in-tree' && traced?.changedWhileIdle(path) === true;
}

export function wasPatched(file: TouchedFile, moved?: GradedChange, traced?: Activity): boolean {
  if (!traced) return false;
  if (moved) return traced.patched(file.path, moved.path);
  return !file.isRemoved && traced.patched(file.path);
}

/** `mv cart.js basket.js` destroys the old `basket.js` unseen, whatever is edited there later. */
export function wasMovedOnto(
  path: string,
  changes: Map<string, GradedChange>,
  traced?: Activity,
): boolean {
  if (!traced || traced.newNamesOf(path).length) return false;
  return [...changes.values()].some(
    (other) => !other.after && traced.newNamesOf(other.path).includes(path),
  );
}

/**
 * The agent moved the file by writing a copy. The lines may have been left out of the copy, or
 * reworked in it afterwards, and the transcript does not show which.
 */
export function wasRetyped({ path, movedTo }: TouchedFile, traced?: Activity): boolean {
  if (!traced || movedTo === undefined || traced.wipes || traced.reverted(path)) return false;
  return traced.edited(movedTo) && !traced.newNamesOf(path).includes(movedTo);
}
