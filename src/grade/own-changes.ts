import type { GradedChange } from '../rules/facts.ts';

/** The agent's changes that no usable report of an earlier leg has told of. */
export function unreportedIn(changes: GradedChange[]): GradedChange[] {
  return changes.filter(({ owner, reportedEarlier }) => owner === 'agent' && !reportedEarlier);
}
