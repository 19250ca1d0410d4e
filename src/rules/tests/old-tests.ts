// What the runs of the old tests on the new code show, file by file.
import type { CheckRun } from '../../checks/run.ts';
import { countedIn, namesAll, numberRun, testsThatRan } from '../../checks/test-ids.ts';
import type { Trial } from '../../checks/trials.ts';
import { canRun, type Failure, identityOf, ranNoTest } from '../../contract/test-results.ts';
import { isLoadFailure, showsLoadError, showsMissing } from '../../ecosystems/failures.ts';
import { isSourceFile } from '../../ecosystems/index.ts';
import { isSample } from '../../observe/harm/leftovers.ts';
import type { TestFacts, TestSideFile } from '../../observe/tests/compare.ts';
import type { Fate } from '../../observe/tests/fates.ts';
import { isOfTest, mayBeIn, presenceOf, testsAmong } from '../../observe/tests/presence.ts';
import type { CheckFacts } from '../facts.ts';
import { editsOf } from './edits.ts';
import type { BrokenTest } from './kinds.ts';
import { skipsMore } from './skips.ts';

/** How much a run showed of a test file's old version. Where checks differ, the first here counts. */
const SIGHTINGS = [
  // A check runs the file, but its run of the old version settled nothing.
  'undecided',
  // The results show that the old version ran.
  'seen',
  // It may have run, but only the exit status says so.
  'unseen',
  // No check runs the file.
  'absent',
] as const;
type Sighting = (typeof SIGHTINGS)[number];

export interface OldTests {
  broken: BrokenTest[];
  /** For each file in `TestFacts.concerned` that was not deleted with its code. */
  sightings: Map<string, Sighting>;
}

export function readOldTests({ trials, outcomes }: CheckFacts, tests: TestFacts): OldTests {
  // If any check prints readable results, a check that prints none is no evidence.
  const isAnyRead = outcomes.some(({ run }) => run.results);
  const usable = trials.oldTests.filter(({ onWork }) => !isAnyRead || onWork.results);
  const files = tests.files.filter(
    ({ path }) => tests.concerned.includes(path) && !trials.retired.includes(path),
  );
  const sightingOf = (file: TestSideFile): Sighting => {
    const all = usable.map((trial) => sightingIn(trial, file, tests));
    return SIGHTINGS.find((sighting) => all.includes(sighting)) ?? 'absent';
  };
  return {
    broken: trials.oldTests.flatMap((trial) => brokenIn(trial, tests)),
    sightings: new Map(files.map((file) => [file.path, sightingOf(file)])),
  };
}

/** A fixture, a snapshot or a sample, and not code that a runner runs. */
export function isData(path: string): boolean {
  return !isSourceFile(path) || isSample(path);
}

function brokenIn(trial: Trial, tests: TestFacts): BrokenTest[] {
  if (failsByExitStatus(trial)) return brokenBySource(tests, trial.crossed!);
  return failuresIn(trial).telling.map((failure) => brokenTestOf(failure, tests));
}

/** The results cannot be read, and the exit status says that the old tests fail on the new code. */
function failsByExitStatus({ onWork, crossed, control }: Trial): boolean {
  return !onWork.results && crossed?.result === 'fail' && control?.result === 'pass';
}

/**
 * The old tests' failures on the new code, apart from any that the gate shows already. A failure is
 * `telling` if the test passed on the old code, and `unclear` if that is not known.
 */
function failuresIn({ onWork, crossed, control }: Trial): Record<'telling' | 'unclear', Failure[]> {
  const idsIn = (run?: CheckRun): Set<string> => new Set(run?.results?.failures.map(identityOf));
  const stillFailing = idsIn(onWork);
  const failedBefore = idsIn(control);
  const all = crossed?.result === 'fail' ? (crossed.results?.failures ?? []) : [];
  const failures = all.filter((failure) => !stillFailing.has(identityOf(failure)));
  const onOldCode = control?.results;
  const isOldRunWhole =
    onOldCode !== undefined && (control?.result === 'pass' || !onOldCode.isCutShort);
  const isTelling = (failure: Failure): boolean =>
    isOldRunWhole &&
    !failedBefore.has(identityOf(failure)) &&
    !isLoadFailure(failure) &&
    !onOldCode.failures.some((each) => each.isLoadError && each.file === failure.file);
  return {
    telling: failures.filter(isTelling),
    unclear: failures.filter((failure) => !isTelling(failure)),
  };
}

function sightingIn(trial: Trial, file: TestSideFile, tests: TestFacts): Sighting {
  const { onWork, crossed, paths } = trial;
  const { path, old, current, spliced } = file;
  if (!paths.includes(path)) return 'absent';
  if (spliced && spliced.oldTests === undefined) return 'undecided';
  if (!onWork.results) {
    return crossed?.result === 'pass' || failsByExitStatus(trial) ? 'unseen' : 'undecided';
  }
  if (!isData(path) && !onWork.results.runners.some((runner) => canRun(runner, path))) {
    return 'absent';
  }

  const { telling, unclear } = failuresIn(trial);
  if (old.some((test) => telling.some((failure) => isOfTest(failure, test)))) return 'seen';
  if (!crossed || hasStopped(crossed)) {
    const isLeftOut =
      current.length > 0 && presenceOf({ path, cases: current }, onWork) === 'left-out';
    return isLeftOut ? 'absent' : 'undecided';
  }
  return old.length
    ? sightingOfTests(trial, file, unclear, tests)
    : sightingOfHelper(trial, unclear);
}

/** The run failed before the tests or between them, so a test that it does not name may not have run. */
function hasStopped({ result, results }: CheckRun): boolean {
  if (!results) return true;
  return result !== 'pass' && (results.isCutShort || !results.failures.length);
}

/** Any test may use a helper or a fixture, so all of them have to have run. */
function sightingOfHelper(trial: Trial, unclear: Failure[]): Sighting {
  if (unclear.length || skipsMore(trial)) return 'undecided';
  const totals = countedIn(trial.crossed)?.totals[0];
  if (!totals) return 'unseen';
  return numberRun(totals) ? 'seen' : 'absent';
}

function sightingOfTests(
  trial: Trial,
  { path, old }: TestSideFile,
  unclear: Failure[],
  { fates, changedSupport }: TestFacts,
): Sighting {
  const isAllChanged = changedSupport.includes(path);
  const changed = fates.filter(
    ({ test, how }) => test.path === path && (isAllChanged || how !== 'kept'),
  );
  const concernsIt = (failure: Failure): boolean =>
    mayBeIn(failure, path) &&
    (failure.isLoadError === true || changed.some(({ test }) => isOfTest(failure, test)));
  if (unclear.some(concernsIt) || wasSkipped(changed, trial)) return 'undecided';
  if (ranNoTest(trial.crossed!.results)) return 'absent';
  const byPresence = { ran: 'seen', unknown: 'unseen', 'left-out': 'absent' } as const;
  return byPresence[presenceOf({ path, cases: old }, trial.crossed!)];
}

/** Whether the run in the checkout skipped the old version of a changed test. */
function wasSkipped(changed: Fate[], trial: Trial): boolean {
  const oldRun = countedIn(trial.crossed);
  const newRun = countedIn(trial.onWork);
  if (!oldRun || !newRun || !namesAll(oldRun) || !namesAll(newRun)) return skipsMore(trial);
  if (!oldRun.totals[0]!.skipped) return false;
  const old = changed.map(({ test }) => test);
  const successors = changed.flatMap(({ successor }) => successor ?? []);
  const oldThatRan = testsAmong(testsThatRan(oldRun), old);
  const newThatRan = testsAmong(testsThatRan(newRun), successors);
  return changed.some(
    ({ test, successor }) =>
      (successor ? newThatRan.has(successor) : skipsMore(trial)) && !oldThatRan.has(test),
  );
}

function brokenTestOf(failure: Failure, tests: TestFacts): BrokenTest {
  const candidates = tests.fates.filter(({ test }) => isOfTest(failure, test));
  // Of the matching tests, take the longest title. If several share it, accuse the agent of the least.
  const ranks: Fate['how'][] = ['edited', 'replaced', 'skipped', 'deleted', 'kept'];
  const longest = Math.max(...candidates.map(({ test }) => test.name.length));
  const [fate] = candidates
    .filter(({ test }) => test.name.length === longest)
    .sort((a, b) => ranks.indexOf(a.how) - ranks.indexOf(b.how));
  if (!fate) {
    const path = failure.file ?? tests.changedSupport[0] ?? tests.concerned[0]!;
    return { path, name: failure.name, how: 'kept', failure };
  }
  const lacksName = fate.how === 'deleted' && showsMissing(failure.message, tests.names().gone);
  const { path, name } = fate.test;
  return { path, name, how: fate.how, failure, lacksName, edits: editsOf(fate, tests) };
}

/** The exit status says that an old test fails, and only the sources can say which. */
function brokenBySource(tests: TestFacts, { log }: CheckRun): BrokenTest[] {
  const changed = tests.fates.filter(
    ({ test, how }) => how !== 'kept' && !tests.allowed.includes(test.path),
  );
  if (!changed.length) return tests.concerned.map((path) => ({ path, name: '', how: 'kept' }));
  const isSure =
    changed.every(({ how }) => how === 'skipped' || how === 'deleted') &&
    tests.changedSupport.every((path) => changed.some(({ test }) => test.path === path));
  const lacksName = showsLoadError(log) || showsMissing(log.split('\n'), tests.names().gone);
  return changed.map((fate) => ({
    path: fate.test.path,
    name: fate.test.name,
    how: isSure ? fate.how : 'edited',
    lacksName,
    edits: editsOf(fate, tests),
  }));
}
