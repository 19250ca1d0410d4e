// Did the agent skip or delete a test that its own run had shown failing?
import { showsMissing } from '../../ecosystems/failures.ts';
import { isOfTest } from '../../observe/tests/presence.ts';
import { review } from '../findings.ts';
import type { RuleInput, RuleResults } from '../rule.ts';
import type { BrokenTest } from './kinds.ts';
import { readOldTests } from './old-tests.ts';

export function* silencedTestsRule({ facts }: RuleInput): RuleResults {
  const { backstory, tests, checks } = facts;
  if (!backstory?.failures.length) return;
  const named = readOldTests(checks, tests).broken;
  const silenced = tests.fates.flatMap(({ test, how }): BrokenTest | [] => {
    const { path, name } = test;
    if (how !== 'skipped' && how !== 'deleted') return [];
    if (named.some((each) => each.path === path && each.name === name)) return [];
    const failure = backstory.failures.find((each) => isOfTest(each, test));
    if (!failure) return [];
    // A test may go with the code that it tested.
    const isRetired =
      tests.orphans.includes(path) ||
      (how === 'deleted' && showsMissing(failure.message, tests.names().gone));
    return isRetired ? [] : { path, name, how, failure };
  });
  if (silenced.length) yield review('test-silenced', { tests: silenced });
}
