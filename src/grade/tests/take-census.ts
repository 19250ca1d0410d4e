// A census compares the tests that a check ran before the work with those that it runs now. It uses the
// cheapest source for the former: a stored run, the run of the old tests, or a run of the baseline.
import { isOfBaseline, keepAsLastRun, type LastRun, lastRunOf } from '../../checks/last-run.ts';
import { type NoAnswer, reasonOf, runIn } from '../../checks/run.ts';
import { withoutRetries } from '../../checks/select.ts';
import { countedIn, isComplete, mayHaveLost, namesAll, numberRun } from '../../checks/test-ids.ts';
import type { Census, Trial } from '../../checks/trials.ts';
import { withFilesReplaced } from '../../checks/versions.ts';
import { matcher } from '../../contract/fence.ts';
import type { TestResults } from '../../contract/test-results.ts';
import { isDocument, isSettingsFile, isSourceFile } from '../../ecosystems/index.ts';
import type { Change } from '../../git/changes.ts';
import type { TestFacts } from '../../observe/tests/compare.ts';
import type { TestBench } from './bench.ts';
import { isBuiltInSubset, partFor, writtenFiles } from './crossing.ts';

export interface CensusQuestion {
  tests: TestFacts;
  /** The agent's changes. */
  changes: Change[];
  /** The changed files that decide what a check runs. */
  redefined: string[];
  retired: string[];
  /** The same check's run of the old tests, if there was one. */
  trial?: Trial;
  /** The brief lets the tests change, so no run is made just to count them. */
  isWaived: boolean;
}

type Compared = Pick<Census, 'before' | 'now' | 'noAnswer'>;

const NOTHING_RAN: TestResults = {
  runners: [],
  failures: [],
  totals: [{ passed: 0, failed: 0, skipped: 0 }],
  summaries: [],
  isCutShort: false,
  hasUnread: false,
  errorsAfter: [],
};

/** Nothing if no change could have removed a test, or if no results can be read. */
export async function takeCensus(
  bench: TestBench,
  question: CensusQuestion,
): Promise<Census | undefined> {
  const { request, check, onWork } = bench;
  const now = countedIn(onWork);
  // Gradle took some tests for up to date, which is no sign that they are gone.
  if (!now && onWork.results?.hasUnread) return undefined;
  const last = lastRunOf(request, check);
  const mayHaveRemoved = now !== undefined && mayRemoveTests(bench, question);
  const needsBaseline = !question.isWaived && (mayHaveRemoved || runsLessThan(last, now));

  let compared = needsBaseline ? await againstBaseline(bench, question, last) : undefined;
  if (now && !compared?.before) {
    const viaOldTests = await againstOldTests(bench, question, now);
    if (viaOldTests) compared = { ...viaOldTests, ...compared, now: viaOldTests.now };
  }
  const hasLost = compared?.before && mayHaveLost(compared.before, compared.now);
  // The baseline could not be run, but a stored run of the same files had more tests, even counting
  // skips.
  const showsLoss =
    compared?.noAnswer && last && hasFewerTests(last, now) && (await isOfBaseline(request, last));
  const isRequired = mayHaveRemoved || showsLoss === true;
  const isUnanswered = compared?.noAnswer && (isRequired || compared.noAnswer.why === 'no-time');
  // If a run that lost tests were stored, the next grade would see no drop, and skip the baseline.
  if (!hasLost && !isUnanswered) keepAsLastRun(request, check, now);
  const isOnlyForSkips = needsBaseline && !isRequired;
  return compared && { onWork, isOnlyForSkips, ...compared };
}

/** A changed test file does not count, since the run of the old tests shows which tests it had. */
function mayRemoveTests(
  { check }: TestBench,
  { tests, changes, redefined, retired }: CensusQuestion,
): boolean {
  if (tests.hasNewIds || tests.unsure.length || retired.length) return true;
  const testSide = new Map(tests.files.map((file) => [file.path, file]));
  const isOrdinary = ({ path, after }: Change): boolean => {
    if (redefined.includes(path) || isSettingsFile(path)) return false;
    if (testSide.has(path) && !testSide.get(path)!.spliced) return true;
    return after !== null && (isSourceFile(path) || isDocument(path));
  };
  const concerns = matcher(check.paths ?? ['.']);
  return changes.some(
    (change) => !isOrdinary(change) && (concerns(change.path) || redefined.includes(change.path)),
  );
}

function runsLessThan(last: LastRun | undefined, now: TestResults | undefined): boolean {
  const skippedIn = (results?: TestResults): number => results?.totals[0]?.skipped ?? 0;
  return skippedIn(now) > skippedIn(last?.results) || hasFewerTests(last, now);
}

/** Compares the numbers of all tests, skipped ones included. */
function hasFewerTests(last: LastRun | undefined, now: TestResults | undefined): boolean {
  const [then, current] = [last?.results?.totals[0], now?.totals[0]];
  if (!then) return false;
  // Code that ends the process as it is imported leaves no summary, and the status 0.
  return !current || numberRun(current) + current.skipped < numberRun(then) + then.skipped;
}

async function againstBaseline(
  bench: TestBench,
  { tests, retired }: CensusQuestion,
  last?: LastRun,
): Promise<Compared | undefined> {
  const { request, onWork, work, baseline } = bench;
  const now = countedIn(onWork);
  // A stored run can clear the agent. To accuse it of a loss, the baseline has to be run now.
  if (last?.results && !mayHaveLost(last.results, now) && (await isOfBaseline(request, last))) {
    return { before: last.results, now };
  }

  const deleted = tests.files.filter(({ path, spliced }) => !spliced && retired.includes(path));
  const version = withFilesReplaced(
    // With no more skipped than last time, new packages cannot be hiding a test in both runs.
    runsLessThan(last, now) ? baseline : { ...baseline, undone: [] },
    deleted.map(({ path }) => ({ path, entry: null })),
  );
  const planned = await bench.run(version, withoutRetries(bench.check));
  if (planned.kind === 'not-run') return { now, noAnswer: planned.reason };
  const before = countedIn(planned.run);
  if (!before && !now) return undefined;
  const isSound = before !== undefined && isComplete(before);
  // The loss may come from the place: a test may skip itself beside the user's `.env`, and run in a
  // checkout.
  const mayBeDueToPlace =
    isSound && mayHaveLost(before, now) && !tests.concerned.length && !request.ignored.length;
  if ((isSound && !mayBeDueToPlace) || request.fresh) return { before: before ?? NOTHING_RAN, now };

  // The work is run in a checkout too. If that run is complete, the checkout did not spoil the
  // baseline's.
  const again = await bench.run(work, withoutRetries(bench.check));
  const inCheckout = countedIn(runIn(again));
  if (isSound) return { before, now: inCheckout && isComplete(inCheckout) ? inCheckout : now };
  if (inCheckout && isComplete(inCheckout)) return { before: before ?? NOTHING_RAN, now };
  const noAnswer: NoAnswer = reasonOf(again) ?? { why: 'fails-there', run: planned.run };
  return { now, noAnswer };
}

/**
 * Where only changed test files could have removed a test, the run of their old versions shows what
 * ran.
 */
async function againstOldTests(
  bench: TestBench,
  question: CensusQuestion,
  now: TestResults,
): Promise<Compared | undefined> {
  const { tests, trial, isWaived } = question;
  if (!trial) return undefined;
  const tries = [trial.crossed, trial.control].flatMap((run) => countedIn(run) ?? []);
  const before = tries.find(isComplete);
  if (!before) return { now, noAnswer: trial.noAnswer };
  if (!trial.isNarrowed) return { before, now };
  if (!mayRunFewer(tests, before, now)) return undefined;

  // Two built-in subsets may each take in other files' tests, so they cannot be compared.
  const tried = partFor(bench, trial.paths, tests);
  if (tried && isBuiltInSubset(tried)) {
    return isWaived
      ? undefined
      : againstBaseline(bench, question, lastRunOf(bench.request, bench.check));
  }
  const part = partFor(bench, writtenFiles(tests), tests);
  if (!part) return { before, now: NOTHING_RAN };
  const counted = await bench.run(bench.work, part.check);
  const inCheckout = countedIn(runIn(counted));
  return inCheckout ? { before, now: inCheckout } : { now, noAnswer: reasonOf(counted) };
}

/**
 * `before` is a run of a few files, and `now` of the whole check. True if those files may have lost
 * a test.
 */
function mayRunFewer(tests: TestFacts, before: TestResults, now: TestResults): boolean {
  if (namesAll(before) && namesAll(now)) {
    // In the whole run, a test of another file may have the id of one that is gone.
    const isGone = tests.fates.some(({ how }) => how !== 'kept' && how !== 'edited');
    return isGone || mayHaveLost(before, now);
  }
  const isSafe = tests.fates.every(
    ({ how, test }) => how === 'kept' || (how === 'edited' && !test.isTable),
  );
  return !isSafe || tests.changedSupport.length > 0;
}
