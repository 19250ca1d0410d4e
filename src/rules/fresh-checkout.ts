// Was a run in a fresh checkout needed, and could the checkout not answer? That is nobody's fault.
import type { NoAnswer } from '../checks/run.ts';
import { note, review } from './findings.ts';
import type { RuleInput, RuleResults } from './rule.ts';

export function* freshCheckoutRule({ brief, facts }: RuleInput): RuleResults {
  const { runs, trials } = facts.checks;
  const reasonsOf = (each: { noAnswer?: NoAnswer }[]): NoAnswer[] =>
    each.flatMap(({ noAnswer }) => noAnswer ?? []);
  const forOldTests = reasonsOf(trials.oldTests);
  const owed = [
    ...reasonsOf([...runs, ...trials.proof]),
    ...(brief.allow_test_changes ? [] : forOldTests),
  ];
  if (owed.length) yield review('checkout-no-answer', { reasons: owed });
  else if (forOldTests.length) yield note('checkout-no-answer', { reasons: forOldTests });
}
