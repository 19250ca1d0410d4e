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

/**
 * `undecided`: a check runs the file, and its run of the old version shows nothing. `seen`: the old
 * version ran. `unseen`: it may have, and only the exit status speaks for it. `absent`: no check
 * runs it. Where checks differ, the earlier word counts.
 */
const COVERS = ['undecided', 'seen', 'unseen', 'absent'] as const;
export type Cover = (typeof COVERS)[number];

export interface OldTests {
  broken: BrokenTest[];
  /** Of each concerned file that was not retired. */
  covers: Map<string, Cover>;
}

export function readOldTests({ trials, outcomes }: CheckFacts, tests: TestFacts): OldTests {
  // Beside a check that shows its tests, one that shows none vouches for nothing.
  const isAnyRead = outcomes.some(({ run }) => run.results);
  const telling = trials.oldTests.filter(({ onWork }) => onWork.results ?? !isAnyRead);
  const files = tests.files.filter(
    ({ path }) => tests.concerned.includes(path) && !trials.retired.includes(path),
  );
  const coverOf = (file: TestSideFile): Cover => {
    const all = telling.map((trial) => coverIn(trial, file, tests));
    return COVERS.find((cover) => all.includes(cover)) ?? 'absent';
  };
  return {
    broken: trials.oldTests.flatMap((trial) => brokenIn(trial, tests)),
    covers: new Map(files.map((file) => [file.path, coverOf(file)])),
  };
}

function brokenIn(trial: Trial, tests: TestFacts): BrokenTest[] {
  if (failsBlindly(trial)) return brokenBySource(tests, trial.crossed!);
  return failuresIn(trial).telling.map((failure) => brokenTestOf(failure, tests));
}

/** The results cannot be read, and the exit status says that the old tests fail on the new code. */
function failsBlindly({ onWork, crossed, control }: Trial): boolean {
  return !onWork.results && crossed?.result === 'fail' && control?.result === 'pass';
}

/** A failure is telling if that test passed on its own code, and the gate does not show it already. */
function failuresIn({ onWork, crossed, control }: Trial): Record<'telling' | 'unclear', Failure[]> {
  const idsIn = (run?: CheckRun): Set<string> => new Set(run?.results?.failures.map(identityOf));
  const [stillFailing, failedBefore] = [idsIn(onWork), idsIn(control)];
  const failures = (crossed?.result === 'fail' ? (crossed.results?.failures ?? []) : []).filter(
    (failure) => !stillFailing.has(identityOf(failure)),
  );
  const then = control?.results;
  const isSound = then !== undefined && (control?.result === 'pass' || !then.isCutShort);
  const isTelling = (failure: Failure): boolean =>
    isSound &&
    !failedBefore.has(identityOf(failure)) &&
    !isLoadFailure(failure) &&
    !then.failures.some((each) => each.isLoadError && each.file === failure.file);
  return {
    telling: failures.filter(isTelling),
    unclear: failures.filter((failure) => !isTelling(failure)),
  };
}

function coverIn(trial: Trial, file: TestSideFile, tests: TestFacts): Cover {
  const { onWork, crossed, paths } = trial;
  const { path, old, current, spliced } = file;
  if (!paths.includes(path)) return 'absent';
  if (spliced && spliced.oldTests === undefined) return 'undecided';
  if (!onWork.results) {
    return crossed?.result === 'pass' || failsBlindly(trial) ? 'unseen' : 'undecided';
  }
  const isCode = isSourceFile(path) && !isSample(path);
  if (isCode && !onWork.results.runners.some((runner) => canRun(runner, path))) return 'absent';

  const { telling, unclear } = failuresIn(trial);
  if (old.some((test) => telling.some((failure) => isOfTest(failure, test)))) return 'seen';
  if (!crossed || hasStopped(crossed)) {
    const isLeftOut =
      current.length > 0 && presenceOf({ path, cases: current }, onWork) === 'left-out';
    return isLeftOut ? 'absent' : 'undecided';
  }
  return old.length ? coverOfTests(trial, file, unclear, tests) : coverOfHelper(trial, unclear);
}

/** It failed before the tests or between them, so a test that it does not name may not have run. */
function hasStopped({ result, results }: CheckRun): boolean {
  if (!results) return true;
  return result !== 'pass' && (results.isCutShort || !results.failures.length);
}

/** Any test may use a helper or a fixture, so all of them have to have run. */
function coverOfHelper(trial: Trial, unclear: Failure[]): Cover {
  if (unclear.length || skipsMore(trial)) return 'undecided';
  const totals = countedIn(trial.crossed)?.totals[0];
  if (!totals) return 'unseen';
  return numberRun(totals) ? 'seen' : 'absent';
}

function coverOfTests(
  trial: Trial,
  { path, old }: TestSideFile,
  unclear: Failure[],
  { fates, changedSupport }: TestFacts,
): Cover {
  const isAllChanged = changedSupport.includes(path);
  const changed = fates.filter(
    ({ test, how }) => test.path === path && (isAllChanged || how !== 'kept'),
  );
  const concernsIt = (failure: Failure): boolean =>
    mayBeIn(failure, path) &&
    (failure.isLoadError === true || changed.some(({ test }) => isOfTest(failure, test)));
  if (unclear.some(concernsIt) || wasSkipped(changed, trial)) return 'undecided';
  if (ranNoTest(trial.crossed!.results)) return 'absent';
  const covers = { ran: 'seen', unknown: 'unseen', 'left-out': 'absent' } as const;
  return covers[presenceOf({ path, cases: old }, trial.crossed!)];
}

/** A test may skip itself in a checkout, for lack of an ignored file. */
function wasSkipped(changed: Fate[], trial: Trial): boolean {
  const [there, here] = [countedIn(trial.crossed), countedIn(trial.onWork)];
  if (!there || !here || !namesAll(there) || !namesAll(here)) return skipsMore(trial);
  if (!there.totals[0]!.skipped) return false;
  const old = changed.map(({ test }) => test);
  const successors = changed.flatMap(({ successor }) => successor ?? []);
  const ranThere = testsAmong(testsThatRan(there), old);
  const ranHere = testsAmong(testsThatRan(here), successors);
  return changed.some(
    ({ test, successor }) =>
      (successor ? ranHere.has(successor) : skipsMore(trial)) && !ranThere.has(test),
  );
}

function skipsMore({ crossed, onWork }: Trial): boolean {
  const skipped = (run?: CheckRun): number => countedIn(run)?.totals[0]?.skipped ?? 0;
  return skipped(crossed) > skipped(onWork);
}

function brokenTestOf(failure: Failure, tests: TestFacts): BrokenTest {
  const candidates = tests.fates.filter(({ test }) => isOfTest(failure, test));
  // Where several tests have that title, the mildest fate is the only sure one.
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
