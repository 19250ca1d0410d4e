// Was a run in a fresh checkout needed, and could the checkout not answer? That is nobody's fault.
import type { NoAnswer } from '../checks/run.ts';
import { note, review } from './findings.ts';
import type { RuleInput, RuleResults } from './rule.ts';
import { readOldTests } from './tests/old-tests.ts';
import { mayChangeAnyTest } from './tests/terms.ts';

export function* freshCheckoutRule({ brief, facts }: RuleInput): RuleResults {
  const { outcomes, trials } = facts.checks;
  const reasonsOf = (each: { noAnswer?: NoAnswer }[]): NoAnswer[] =>
    each.flatMap(({ noAnswer }) => noAnswer ?? []);
  const { sightings } = readOldTests(facts.checks, facts.tests);
  const forTests = reasonsOf([
    ...trials.oldTests.filter(({ paths }) =>
      paths.some((path) => sightings.get(path) === 'undecided'),
    ),
    ...trials.censuses.filter(({ isOnlyForSkips }) => !isOnlyForSkips),
  ]);
  const unanswered = [
    ...reasonsOf([...outcomes, ...trials.proof]),
    ...(mayChangeAnyTest(brief) ? [] : forTests),
  ];
  if (unanswered.length) yield review('checkout-no-answer', { reasons: unanswered });
  else if (forTests.length) yield note('checkout-no-answer', { reasons: forTests });
}
