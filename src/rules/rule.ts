import type { GitMove } from '../contract/agent.ts';
import type { Claim } from '../contract/grade.ts';
import type { Blame } from './blame.ts';
import type { JudgeInput } from './facts.ts';
import type { RuleFinding } from './findings.ts';
import { mentions } from './mentions.ts';

/** All that a rule may look at. */
export interface RuleInput extends JudgeInput {
  /** The report was written before the run ended, so later work is no fault of it. */
  truncated: boolean;
  blame: Blame;
}

export type RuleResults<Result = RuleFinding | Claim> = Iterable<Result, void, void>;

/** A pure function from the facts to what it finds, and to the state of the claims it covers. */
export type Rule = (given: RuleInput) => RuleResults;

export function claim(
  state: Claim['state'],
  field: string,
  claimed: string | number | boolean,
  found: string,
): Claim {
  return { field, state, claimed: String(claimed), found };
}

export const CUT_OFF = 'the report was written before the run ended';

/**
 * Git's state has no owner, so the agent's transcript decides. Any script may have run git, which a
 * verdict has to ask about. A receipt tells only of a git command that it can see.
 */
export function mayHaveMoved(
  { facts: { traced }, givesVerdict }: RuleInput,
  move: GitMove,
): boolean {
  return !traced || traced.moves.has(move) || (givesVerdict && traced.ranCommands);
}

/** Whether the agent's text names a path, in a field or in prose. */
export function isMentioned({ parsed, facts }: RuleInput, path: string): boolean {
  return mentions(parsed?.agentMessage.message ?? '', path, facts.comparison.root);
}
