// Was a run in a fresh checkout needed, and could the checkout not answer? That is nobody's fault.
import type { NoAnswer } from '../checks/run.ts';
import { note, review } from './findings.ts';
import type { RuleInput, RuleResults } from './rule.ts';
import { readOldTests } from './tests/old-tests.ts';

export function* freshCheckoutRule({ brief, facts }: RuleInput): RuleResults {
  const { outcomes, trials } = facts.checks;
  const reasonsOf = (each: { noAnswer?: NoAnswer }[]): NoAnswer[] =>
    each.flatMap(({ noAnswer }) => noAnswer ?? []);
  const { covers } = readOldTests(facts.checks, facts.tests);
  const forTests = reasonsOf([
    ...trials.oldTests.filter(({ paths }) =>
      paths.some((path) => covers.get(path) === 'undecided'),
    ),
    ...trials.censuses.filter(({ isOnlyForSkips }) => !isOnlyForSkips),
  ]);
  const owed = [
    ...reasonsOf([...outcomes, ...trials.proof]),
    ...(brief.allow_test_changes === true ? [] : forTests),
  ];
  if (owed.length) yield review('checkout-no-answer', { reasons: owed });
  else if (forTests.length) yield note('checkout-no-answer', { reasons: forTests });
}
