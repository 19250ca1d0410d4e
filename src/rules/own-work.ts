// An agent's work of earlier turns, and its helpers', is its own to rework or remove.
import type { Survival } from '../observe/harm/survival.ts';
import type { RuleInput } from './rule.ts';
import { isKept, lossOf } from './survival.ts';

/** Whether all that is gone from a file is what the session's agents had written in it. */
export function isOwnLoss(file: Survival, { facts }: RuleInput): boolean {
  const { then, now } = facts.backstory?.earlier?.beneath.get(file) ?? {};
  if (!then || !now) return false;
  // What had gone of others' work before this run is no loss of this run's.
  const isAligned = then.hunks.length === now.hunks.length;
  const hunks = now.hunks.filter((_, at) => !isAligned || isKept(then.hunks[at]!));
  return !lossOf({ ...now, hunks });
}

export function areOwnCommits(ids: string[], { facts }: RuleInput): boolean {
  return ids.every((id) => facts.backstory?.earlier?.commits.has(id));
}
