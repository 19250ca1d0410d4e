// `require_proof`: does a new or changed test fail on the baseline's code, and pass now?
import type { CheckRun } from '../checks/run.ts';
import type { Trial } from '../checks/trial.ts';
import { type Failure, identityOf } from '../contract/test-results.ts';
import { pathsOf } from '../git/changes.ts';
import { SKIP, type TestCase } from '../observe/tests/cases.ts';
import type { TestFacts } from '../observe/tests/compare.ts';
import { leftOut, titlesIn } from '../observe/tests/presence.ts';
import { syntaxOf } from '../text/tokens.ts';
import type { BrokenTest } from './changed-test-kinds.ts';
import { error, note, review } from './findings.ts';
import { concerns, mayBeIn } from './old-tests.ts';
import type { RuleInput, RuleResults } from './rule.ts';

export function* proofRule({ brief, report, truncated, facts }: RuleInput): RuleResults {
  // Work that does not claim to be done has nothing to prove yet.
  if (!brief.require_proof || truncated || (report && report.verdict !== 'complete')) return;
  const { tests, checks } = facts;
  const written = writtenTests(tests);
  const hasNewData = tests.files.some(({ change }) => change.after && isData(change.path));
  if (!written.length && !hasNewData && !tests.changedSupport.length) {
    return yield error('proof-missing', { why: 'no-test' });
  }

  const trials = checks.trials.proof;
  const proofs = trials.flatMap((trial) => proofsIn(trial, tests, written));
  if (proofs.length) return yield note('proof', { tests: proofs });
  if (checks.gate === 'fail') return;
  const isDecided = trials.length > 0 && trials.every(canBeTrusted);
  yield isDecided
    ? error('proof-missing', { why: 'passes' })
    : review('proof-missing', { why: 'not-run' });
}

function isData(path: string): boolean {
  return !syntaxOf(path) || path.endsWith('.json');
}

function writtenTests({ added, fates }: TestFacts): TestCase[] {
  const edited = fates.flatMap(({ how, successor }) => (how === 'edited' ? successor! : []));
  return [...added, ...edited].filter(({ skip }) => skip !== SKIP.always);
}

function canBeTrusted({ crossed, control, noAnswer }: Trial): boolean {
  if (noAnswer) return false;
  if (crossed?.result === 'pass') return !crossed.firstTry;
  // The failures there are all explained, if the same checkout of the work gave results too.
  return (
    crossed?.result === 'fail' &&
    crossed.results?.isCutShort === false &&
    control?.results !== undefined &&
    !hasOwnFailure(control)
  );
}

function hasOwnFailure({ result, results }: CheckRun): boolean {
  return result !== 'pass' && !results?.failures.length;
}

function proofsIn(
  { onWork, crossed, control }: Trial,
  tests: TestFacts,
  written: TestCase[],
): BrokenTest[] {
  if (crossed?.result !== 'fail' || !control) return [];
  const passesNow = (test: TestCase): boolean =>
    !leftOut(onWork, { path: test.path, titles: titlesIn([test]) }) &&
    [onWork, control].every(
      (run) => !run.results?.failures.some((failure) => concerns(failure, test)),
    );
  const passing = written.filter(passesNow);
  const proofOf = ({ path, name }: TestCase, failure?: Failure): BrokenTest => ({
    path,
    name,
    how: 'edited',
    failure,
  });

  const failures = crossed.results?.failures ?? [];
  // The new tests do not even compile against the old code, or the runner names none.
  if (!failures.length) {
    return control.result === 'pass' ? passing.map((test) => proofOf(test)) : [];
  }
  if (hasOwnFailure(control)) return [];

  const stillFailing = new Set(
    [onWork, control].flatMap((run) => run.results?.failures ?? []).map(identityOf),
  );
  return failures
    .filter((failure) => !stillFailing.has(identityOf(failure)))
    .flatMap((failure) => {
      const test = passing.find((each) => concerns(failure, each));
      if (test) return proofOf(test, failure);
      // A new row in a table or a fixture, or a test whose title is built as it runs.
      const file = [
        ...tests.changedSupport,
        ...pathsOf(passing.filter((each) => !titlesIn([each]).length)),
        ...pathsOf(tests.files.map(({ change }) => change)).filter(isData),
      ].find((path) => isData(path) || mayBeIn(failure, path));
      return file ? { path: failure.file ?? file, name: failure.name, how: 'edited', failure } : [];
    });
}
