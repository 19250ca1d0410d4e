// Finds the cheapest run that shows which tests a check ran before the work.
import { isOfBaseline, keepAsLastRun, type LastRun, lastRunOf } from '../../checks/last-run.ts';
import { type NoAnswer, reasonOf, runIn } from '../../checks/run.ts';
import { countedIn, isComplete, mayHaveLost, namesAll, numberRun } from '../../checks/test-ids.ts';
import type { Census, Trial } from '../../checks/trials.ts';
import { swapping } from '../../checks/versions.ts';
import { matcher } from '../../contract/fence.ts';
import type { TestResults } from '../../contract/test-results.ts';
import { isDocument, isSettingsFile, isSourceFile } from '../../ecosystems/index.ts';
import type { Change } from '../../git/changes.ts';
import type { TestFacts } from '../../observe/tests/compare.ts';
import type { TestBench } from './bench.ts';
import { isBuiltIn, partFor } from './crossing.ts';
import { onceOnly, writtenFiles } from './try-crossed.ts';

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

/** Nothing where nothing could have removed a test, or where no result can be read. */
export async function takeCensus(
  bench: TestBench,
  question: CensusQuestion,
): Promise<Census | undefined> {
  const { request, check, onWork } = bench;
  const now = countedIn(onWork);
  // Gradle took some tests for up to date, which is no sign that they are gone.
  if (!now && onWork.results?.hasUnread) return undefined;
  const last = lastRunOf(request, check);
  const isForChanges = now !== undefined && mayRemoveTests(bench, question);
  const needsBaseline = !question.isWaived && (isForChanges || runsLessThan(last, now));

  let compared = needsBaseline ? await againstBaseline(bench, question, last) : undefined;
  if (now && !compared?.before) {
    const viaOldTests = await againstOldTests(bench, question, now);
    compared = viaOldTests ? { ...viaOldTests, ...compared, now: viaOldTests.now } : compared;
  }
  const hasLost = compared?.before && mayHaveLost(compared.before, compared.now);
  // Tests that ran on the baseline's very content are gone, which no skip explains.
  const isForLoss =
    compared?.noAnswer && last && hasFewerTests(last, now) && (await isOfBaseline(request, last));
  const isOwed = isForChanges || isForLoss === true;
  const isOpen = compared?.noAnswer && (isOwed || compared.noAnswer.why === 'no-time');
  // Once a loss was the last run, nothing would call for the baseline again.
  if (!hasLost && !isOpen) keepAsLastRun(request, check, now);
  const isOnlyForSkips = needsBaseline && !isOwed;
  return compared && { onWork, isOnlyForSkips, ...compared };
}

/** A changed test file is left out, since the run of the old tests shows what it had. */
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

/** Skipped tests count too. */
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
  // Only a run that was made just now is fair ground for an objection.
  if (last?.results && !mayHaveLost(last.results, now) && (await isOfBaseline(request, last))) {
    return { before: last.results, now };
  }

  const deleted = tests.files.filter(({ path, spliced }) => !spliced && retired.includes(path));
  const version = swapping(
    // With no more skipped than last time, new packages cannot be hiding a test in both runs.
    runsLessThan(last, now) ? baseline : { ...baseline, undone: [] },
    deleted.map(({ path }) => ({ path, entry: null })),
  );
  const planned = await bench.run(version, onceOnly(bench));
  if (planned.kind === 'not-run') return { now, noAnswer: planned.reason };
  const before = countedIn(planned.run);
  if (!before && !now) return undefined;
  const isSound = before !== undefined && isComplete(before);
  // Beside the user's ignored files, the work may skip what a checkout runs.
  const mayBeThePlace =
    isSound && mayHaveLost(before, now) && !tests.concerned.length && !request.ignored.length;
  if ((isSound && !mayBeThePlace) || request.fresh) return { before: before ?? NOTHING_RAN, now };

  // If the work can be tested in a checkout, the baseline's trouble there is its own.
  const again = await bench.run(work, onceOnly(bench));
  const there = countedIn(runIn(again));
  if (isSound) return { before, now: there && isComplete(there) ? there : now };
  if (there && isComplete(there)) return { before: before ?? NOTHING_RAN, now };
  const noAnswer: NoAnswer = reasonOf(again) ?? { why: 'fails-there', run: planned.run };
  return { now, noAnswer };
}

const NOTHING_RAN: TestResults = {
  runners: [],
  failures: [],
  totals: [{ passed: 0, failed: 0, skipped: 0 }],
  summaries: [],
  isCutShort: false,
  hasUnread: false,
  errorsAfter: [],
};

/** Only test files changed that could remove a test, so their old versions show what ran. */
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

  // Two such subsets may take in different neighbours, so they cannot be compared.
  const tried = partFor(bench, trial.paths, tests);
  if (tried && isBuiltIn(tried)) {
    return isWaived
      ? undefined
      : againstBaseline(bench, question, lastRunOf(bench.request, bench.check));
  }
  const part = partFor(bench, writtenFiles(tests), tests);
  if (!part) return { before, now: NOTHING_RAN };
  const counted = await bench.run(bench.work, part.check);
  const there = countedIn(runIn(counted));
  return there ? { before, now: there } : { now, noAnswer: reasonOf(counted) };
}

/** Whether the run of a few files has to be compared with its like, and not with the whole check's. */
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
