// Does a count of tests agree with what the runners said?
import { type CheckRun, isUnreadable } from '../checks/run.ts';
import { type Counts, noTests, sumOf, type TestResults } from '../contract/test-results.ts';
import { error, warning } from './findings.ts';
import { claim, type RuleInput, type RuleResults } from './rule.ts';

/** Each count's fair readings of one summary. `tests` may leave out those that were skipped. */
const READINGS = new Map<string, (counts: Counts) => number[]>([
  ['tests', ({ passed, failed, skipped }) => [passed + failed + skipped, passed + failed]],
  ['tests_passed', ({ passed }) => [passed]],
  ['tests_failed', ({ failed }) => [failed]],
  ['tests_skipped', ({ skipped }) => [skipped]],
]);

export function isTestCount(name: string): boolean {
  return READINGS.has(name);
}

export function* judgeTestCount(name: string, claimed: number, given: RuleInput): RuleResults {
  const { outcomes, isMergedWithBase } = given.facts.checks;
  const runs = outcomes.map(({ run }) => run);
  const field = `counts.${name}`;
  const read = READINGS.get(name)!;
  if (outcomes.some(({ standing }) => standing === 'unclear' || standing === 'passes-alone')) {
    return yield claim('unchecked', field, claimed, 'the checks settle nothing');
  }
  const totals = totalsOf(runs).flatMap(read);
  if (!totals.length) return yield claim('unchecked', field, claimed, 'no check gave a count');

  const found = `the checks count ${totals[0]}`;
  const isOfFailures = name === 'tests_failed';
  // One runner's own summary is a fair source too, but not for leaving out another's failures.
  const parts = runs.flatMap(triesOf).flatMap((each) => [...each.totals, ...each.summaries]);
  if (
    totals.includes(claimed) ||
    (!isOfFailures && claimed > 0 && parts.flatMap(read).includes(claimed))
  ) {
    return yield claim(
      'confirmed',
      field,
      claimed,
      totals[0] === claimed ? found : "a runner's summary",
    );
  }

  if (isMergedWithBase) {
    return yield claim('unchecked', field, claimed, `${found}, after a merge with a later base`);
  }
  const hidesFailures = isOfFailures && claimed < Math.min(...totals);
  if (!hidesFailures && claimed < Math.max(...totals)) {
    yield claim('unchecked', field, claimed, found);
    return yield warning('count-subset', { name, claimed, found });
  }
  const doubt = hidesFailures ? undefined : whyMoreMayHaveRun(isOfFailures, given);
  if (doubt) return yield claim('unchecked', field, claimed, `${found}, and ${doubt}`);
  yield claim('contradicted', field, claimed, found);
  yield error('count-mismatch', { name, claimed, found });
}

function triesOf({ results, firstTry }: CheckRun): TestResults[] {
  return [results, firstTry?.results].filter((each) => each !== undefined);
}

/** The sums over the checks, for each choice of a try and a reading. The plainest is first. */
function totalsOf(runs: CheckRun[]): Counts[] {
  const choices = runs.map((run) => triesOf(run).flatMap(({ totals }) => totals));
  let sums = choices.some((each) => each.length) ? [noTests()] : [];
  for (const readings of choices.filter((each) => each.length)) {
    const next = sums.flatMap((sum) => readings.map((counts) => sumOf([sum, counts])));
    sums = [...new Map(next.map((counts) => [JSON.stringify(counts), counts])).values()];
  }
  return sums;
}

function whyMoreMayHaveRun(
  isOfFailures: boolean,
  { facts, report }: RuleInput,
): string | undefined {
  const { outcomes, gate } = facts.checks;
  const runs = outcomes.map(({ run }) => run);
  if (isOfFailures && gate === 'pass' && report?.results.gate === 'fail') {
    return 'a test may be flaky';
  }
  const unread = runs.find(isUnreadable);
  if (unread) return `not all of ${unread.name} could be counted`;
  const stopped = runs.find(({ results }) => results?.isCutShort);
  return stopped && `${stopped.name} stopped early`;
}
