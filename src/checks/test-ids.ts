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
  /** The tests that ran before, and do not now. */
  gone: TestOutcome[];
  /** The tests that run now, and did not before. */
  came: TestOutcome[];
  /** The test files that ran before and do not now, where the runners list files. */
  goneFiles: string[];
  before: Counts;
  now: Counts;
}

/** A run's results, if they have totals. Of two tries, the one that names every test is preferred. */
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

/** Whether each runner names all of its tests, and not only the failing ones. */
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

/** False if the run stopped early or a file did not load, so that some tests may be missing. */
export function isComplete({ isCutShort, failures }: TestResults): boolean {
  return !isCutShort && !failures.some(({ isLoadError }) => isLoadError);
}

/**
 * The `tests` that are not among `others`. Two tests may share an id, so each of `others` cancels
 * one.
 */
export function without(tests: TestOutcome[], others: TestOutcome[]): TestOutcome[] {
  const left = groupBy(others, identityOf);
  const rest: TestOutcome[] = [];
  for (const test of tests) {
    const match = left.get(identityOf(test))?.pop();
    if (!match) rest.push(test);
  }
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

/**
 * True unless each test that ran before surely still runs. The rules decide whether a loss is a
 * fault.
 */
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
