// Does a count of tests agree with what the runners said?
import { type CheckRun, isUnreadable } from '../checks/run.ts';
import { type Counts, noTests, sumOf, type TestResults } from '../contract/test-results.ts';
import { error, warning } from './findings.ts';
import { claim, type RuleInput, type RuleResults } from './rule.ts';

/** The values that each count may honestly have, given one summary. `tests` may omit skipped tests. */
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
  // The agent may quote one runner's summary, but not for failures: that would hide another runner's.
  const parts = runs.flatMap(triesOf).flatMap((each) => [...each.totals, ...each.summaries]);
  const quotesOneRunner = !isOfFailures && claimed > 0 && parts.flatMap(read).includes(claimed);
  if (totals.includes(claimed) || quotesOneRunner) {
    const source = totals[0] === claimed ? found : "a runner's summary";
    return yield claim('confirmed', field, claimed, source);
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

/**
 * Every total that the checks can add up to. A check may have been tried twice, and its output may
 * be summed in several ways. The first total is from each check's last try and usual sum.
 */
function totalsOf(runs: CheckRun[]): Counts[] {
  const choices = runs
    .map((run) => triesOf(run).flatMap(({ totals }) => totals))
    .filter((readings) => readings.length);
  let sums = choices.length ? [noTests()] : [];
  for (const readings of choices) {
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
