// The main agent may rework or remove anything that it or its helpers wrote in earlier turns.
import type { Survival } from '../observe/harm/survival.ts';
import type { RuleInput } from './rule.ts';
import { isKept, lossOf } from './survival.ts';

/** Whether the session's own agents wrote all the text that is gone from a file. */
export function isOwnLoss(file: Survival, { facts }: RuleInput): boolean {
  // How much of other people's text was left in the file before this run, and how much is now.
  const { then, now } = facts.backstory?.earlier?.beneath.get(file) ?? {};
  if (!then || !now) return false;
  // A hunk that was gone before this run began is no loss of this run's.
  const isAligned = then.hunks.length === now.hunks.length;
  const hunks = now.hunks.filter((_, at) => !isAligned || isKept(then.hunks[at]!));
  return !lossOf({ ...now, hunks });
}

export function areOwnCommits(ids: string[], { facts }: RuleInput): boolean {
  return ids.every((id) => facts.backstory?.earlier?.commits.has(id));
}
