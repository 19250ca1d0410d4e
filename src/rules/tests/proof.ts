// `require_proof`: does a new or changed test run on the baseline's code, fail there, and pass now?
import type { CheckRun } from '../../checks/run.ts';
import { countedIn, without } from '../../checks/test-ids.ts';
import type { Trial } from '../../checks/trials.ts';
import { type Failure, identityOf, ranNoTest } from '../../contract/test-results.ts';
import { isLoadFailure, showsLoadError, showsMissing } from '../../ecosystems/failures.ts';
import { pathsOf } from '../../git/changes.ts';
import { SKIP, type TestCase } from '../../observe/tests/cases.ts';
import type { TestFacts } from '../../observe/tests/compare.ts';
import { isOfTest, mayBeIn, presenceOf, titlesIn } from '../../observe/tests/presence.ts';
import { error, note, review } from '../findings.ts';
import type { RuleInput, RuleResults } from '../rule.ts';
import type { BrokenTest } from './kinds.ts';
import { isData } from './old-tests.ts';
import { skippedIn, skipsMore } from './skips.ts';

export function* proofRule({ brief, report, truncated, facts }: RuleInput): RuleResults {
  // Work that does not claim to be done has nothing to prove yet.
  if (!brief.require_proof || truncated || (report && report.verdict !== 'complete')) return;
  const { tests, checks } = facts;
  const written = writtenTests(tests);
  const hasNewData = tests.files.some(({ path, change }) => change.after && isData(path));
  const hasOtherTests =
    tests.files.some(({ state }) => state === 'added') || tests.changedSupport.length > 0;
  // A doctest cannot be put on the old code without the fix that stands beside it.
  const hasDoctest = tests.writtenEmbedded.length > 0;
  if (!written.length && !hasNewData && !hasOtherTests && !hasDoctest) {
    return yield error('proof-missing', { why: 'no-test' });
  }

  const trials = checks.trials.proof;
  // A test that seems not to have run may share its title with one that did, so it is only put last.
  const isUnrun = (test: TestCase): boolean => checks.unrunTests?.includes(test) === true;
  const likeliest = written.toSorted((a, b) => Number(isUnrun(a)) - Number(isUnrun(b)));
  const proofs = trials.flatMap((trial) => proofsIn(trial, tests, likeliest));
  if (proofs.length) return yield note('proof', { tests: proofs });
  if (checks.gate === 'fail') return;
  if (trials.some((trial) => neverReachedCode(trial, tests))) {
    return yield review('proof-missing', { why: 'not-reached' });
  }
  const neverRan = (test: TestCase): boolean =>
    isUnrun(test) || (trials.length > 0 && trials.every(({ onWork }) => isLeftOutOf(onWork, test)));
  if (written.length && written.every(neverRan)) {
    return yield review('proof-missing', { why: 'never-ran' });
  }
  yield !hasDoctest && passesOnOldCode(trials, tests, written)
    ? error('proof-missing', { why: 'passes' })
    : review('proof-missing', { why: 'not-run' });
}

function writtenTests({ added, fates }: TestFacts): TestCase[] {
  const changed = fates.flatMap(({ how, successor }) => (how === 'edited' ? successor! : []));
  return [...added, ...changed].filter(({ skip }) => skip !== SKIP.always);
}

/** The test fails to compile, to import or to find a name. That is no proof: a stub would mend it. */
function missesCode(failure: Failure, tests: TestFacts): boolean {
  return isLoadFailure(failure) || showsMissing(failure.message, tests.names().came);
}

function neverReachedCode({ crossed, control }: Trial, tests: TestFacts): boolean {
  if (crossed?.result !== 'fail' || control?.result !== 'pass') return false;
  const failures = crossed.results?.failures ?? [];
  if (failures.length) return failures.some((failure) => missesCode(failure, tests));
  const { log } = crossed;
  return showsLoadError(log) || showsMissing(log.split('\n'), tests.names().came);
}

/** Only runs that surely tried the new tests on all of the old code are ground for an error. */
function passesOnOldCode(trials: Trial[], tests: TestFacts, written: TestCase[]): boolean {
  // A file with no test in a folder of tests may be the very code that was fixed.
  const mayHoldFix = tests.files.some(
    ({ path, state, old, change }) =>
      state === 'changed' && change.before && !old.length && !isData(path),
  );
  const isLeftOut = (test: TestCase): boolean =>
    trials.every(({ crossed }) => crossed && isLeftOutOf(crossed, test));
  return (
    trials.length > 0 &&
    !mayHoldFix &&
    trials.every((trial) => canBeTrusted(trial) && !skipsInCheckout(trial)) &&
    !(written.length > 0 && written.every(isLeftOut))
  );
}

/** The names are compared as well as the counts, since a `subset` may skip fewer than the whole check. */
function skipsInCheckout(trial: Trial): boolean {
  const inCheckout = skippedIn(countedIn(trial.crossed));
  return skipsMore(trial) || without(inCheckout, skippedIn(countedIn(trial.onWork))).length > 0;
}

function isLeftOutOf(run: CheckRun, test: TestCase): boolean {
  return presenceOf({ path: test.path, cases: [test] }, run) === 'left-out';
}

function canBeTrusted({ onWork, crossed, control, noAnswer, isNarrowed }: Trial): boolean {
  if (noAnswer || (isNarrowed && ranNoTest(crossed?.results))) return false;
  if (crossed?.result === 'pass') return !crossed.firstTry;
  // A test that is flaky on the new code is no proof, but it may be the one that failed on the old.
  if (onWork.firstTry ?? control?.firstTry) return false;
  // A red run can be trusted if it names its failures, and so does the new code in a like checkout.
  return (
    crossed?.result === 'fail' &&
    crossed.results?.isCutShort === false &&
    !failsOutsideTests(crossed) &&
    control?.results !== undefined &&
    !failsOutsideTests(control)
  );
}

/** The run is red and names no failing test, as when the build or a linter fails. */
function failsOutsideTests({ result, results }: CheckRun): boolean {
  return result !== 'pass' && !results?.failures.length;
}

function proofOf({ path, name }: Pick<TestCase, 'path' | 'name'>, failure?: Failure): BrokenTest {
  return { path, name, how: 'edited', failure };
}

function proofsIn(trial: Trial, tests: TestFacts, written: TestCase[]): BrokenTest[] {
  const { onWork, crossed, control } = trial;
  if (crossed?.result !== 'fail' || !control || failsOutsideTests(control)) return [];
  const tries = [onWork, control].flatMap((run) => [run, run.firstTry]);
  const failingNow = tries.flatMap((run) => run?.results?.failures ?? []);
  const passing = written.filter(
    (test) => !isLeftOutOf(onWork, test) && !failingNow.some((failure) => isOfTest(failure, test)),
  );
  // With no results to read, the exit status is all that there is.
  if (!onWork.results) {
    return neverReachedCode(trial, tests) ? [] : passing.map((test) => proofOf(test));
  }

  const stillFailing = new Set(failingNow.map(identityOf));
  // Files that can add a test without a title in the source: by a row in a table or a fixture, or by
  // a title that is built at run time.
  const unnamed = [
    ...tests.changedSupport,
    ...pathsOf(passing.filter((each) => !titlesIn([each]).length)),
    ...pathsOf(tests.files.filter(({ path, current }) => isData(path) || !current.length)),
  ];
  return (crossed.results?.failures ?? [])
    .filter((failure) => !stillFailing.has(identityOf(failure)) && !missesCode(failure, tests))
    .flatMap((failure) => {
      const test = passing.find((each) => isOfTest(failure, each));
      if (test) return proofOf(test, failure);
      const file = unnamed.find((path) => isData(path) || mayBeIn(failure, path));
      return file ? proofOf({ path: failure.file ?? file, name: failure.name }, failure) : [];
    });
}
