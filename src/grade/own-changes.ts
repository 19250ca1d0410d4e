import type { GradedChange } from '../rules/facts.ts';

/** The agent's changes, without those that a usable report of an earlier leg covered. */
export function unreportedIn(changes: GradedChange[]): GradedChange[] {
  return changes.filter(({ owner, reportedEarlier }) => owner === 'agent' && !reportedEarlier);
}
