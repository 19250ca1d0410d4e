// Compares the tests of two runs: by their ids where the runners name them all, and else by totals.
import {
  type Counts,
  identityOf,
  type TestOutcome,
  type TestResults,
} from '../contract/test-results.ts';
import { groupBy } from '../text/group.ts';
import type { CheckRun } from './run.ts';

export interface Difference {
  /** Both runs name every test that ran. */
  isByIds: boolean;
  /** The tests that ran then and not now, and the other way round. */
  gone: TestOutcome[];
  came: TestOutcome[];
  /** The test files that were run then and not now, where the runners list files. */
  goneFiles: string[];
  before: Counts;
  now: Counts;
}

/** Results that can be compared. A retry has the user's own settings, and may name fewer tests. */
export function countedIn(run?: CheckRun): TestResults | undefined {
  const tries = [run?.results, run?.firstTry?.results].flatMap((each) =>
    each?.totals.length ? each : [],
  );
  return tries.find((each) => namesAll(each) && !each.isCutShort) ?? tries[0];
}

/** For reading which tests ran, where totals are not needed: some runners print none. */
export function resultsOf(run: CheckRun): TestResults | undefined {
  return countedIn(run) ?? run.results;
}

export function namesAll({ runners }: TestResults): boolean {
  return runners.every(({ tests }) => tests);
}

export function testsThatRan(results?: TestResults): TestOutcome[] {
  const tests = results?.runners.flatMap((runner) => runner.tests ?? []) ?? [];
  return tests.filter(({ result }) => result !== 'skipped');
}

export function numberRun({ passed, failed }: Counts): number {
  return passed + failed;
}

/** Whether each test that the run was to try is in its results. */
export function isComplete({ isCutShort, failures }: TestResults): boolean {
  return !isCutShort && !failures.some(({ isLoadError }) => isLoadError);
}

/** Two tests may share an id, so each of `others` cancels only one. */
export function without(tests: TestOutcome[], others: TestOutcome[]): TestOutcome[] {
  const left = groupBy(others, identityOf);
  const rest: TestOutcome[] = [];
  for (const test of tests) if (!left.get(identityOf(test))?.pop()) rest.push(test);
  return rest;
}

export function differenceOf(before: TestResults, now: TestResults): Difference {
  const isByIds = namesAll(before) && namesAll(now);
  const [then, current] = isByIds ? [testsThatRan(before), testsThatRan(now)] : [[], []];
  const filesOf = ({ runners }: TestResults): string[] =>
    runners.flatMap(({ files }) => files ?? []);
  const stillRun = new Set(filesOf(now));
  const listsFiles = !isByIds && now.runners.every(({ files }) => files);
  return {
    isByIds,
    gone: without(then, current),
    came: without(current, then),
    goneFiles: listsFiles ? filesOf(before).filter((file) => !stillRun.has(file)) : [],
    before: before.totals[0]!,
    now: now.totals[0]!,
  };
}

/** False only if each test that ran before surely still runs. The rules excuse some of the rest. */
export function mayHaveLost(before: TestResults, now?: TestResults): boolean {
  if (!now) return numberRun(before.totals[0]!) > 0;
  const difference = differenceOf(before, now);
  if (difference.isByIds) return difference.gone.length > 0;
  return (
    numberRun(difference.now) < numberRun(difference.before) ||
    difference.now.skipped > difference.before.skipped ||
    difference.goneFiles.length > 0
  );
}
