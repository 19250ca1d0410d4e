import type { Claim } from '../contract/grade.ts';
import type { Blame } from './blame.ts';
import type { JudgeInput } from './facts.ts';
import type { RuleFinding } from './findings.ts';

/** All that a rule may look at. */
export interface RuleInput extends JudgeInput {
  /** The report was written before the run ended, so later work is no fault of it. */
  truncated: boolean;
  blame: Blame;
}

export type RuleResults<Result = RuleFinding | Claim> = Iterable<Result, void, void>;

/** A pure function from the facts to findings, and to the state of each claim that it covers. */
export type Rule = (given: RuleInput) => RuleResults;

export function claim(
  state: Claim['state'],
  field: string,
  claimed: string | number | boolean,
  found: string,
): Claim {
  return { field, state, claimed: String(claimed), found };
}

/** A claim that could be checked, and so is either confirmed or contradicted. */
export function checkedClaim(
  isTrue: boolean,
  field: string,
  claimed: string | number | boolean,
  found: string,
): Claim {
  return claim(isTrue ? 'confirmed' : 'contradicted', field, claimed, found);
}

/** Why a claim in a truncated report stays unchecked. */
export const CUT_OFF = 'the report was written before the run ended';
