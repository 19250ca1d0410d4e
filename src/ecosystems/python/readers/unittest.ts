import type { Failure, TestOutcome } from '../../../contract/test-results.ts';
import { type Collector, explain, type LineReader, type Reader } from '../../reader.ts';

/** `FAIL: test_adds (shop.tests.CartTest.test_adds)`, perhaps with a subtest's values after it. */
const FAILURE = /^(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\S+) \((\S+)\)(.*)/;
/** Before Python 3.11, a test with a failed subtest leaves its line open for the next test. */
const STARTED = /(?:^|\.{3} )([\w.]+) \(([\w.]+)\)/g;
const SKIPPED = /^(?:\S.* \.{3} )?(?:skipped ['"].*|expected failure)$/;
const FIXTURE = /^(?:setUp|tearDown)(?:Class|Module)$/;
/** A module that cannot be imported is shown as a failed test of this module. */
const LOADER = 'unittest.loader.';
const ENDING = /^(?:OK|FAILED|NO TESTS RAN)(?: \((.*)\))?$/;

export const unittest: Reader = {
  runner: 'unittest',
  opens: /^\$ \S*python[\d.]* (?:-m unittest|manage\.py test)(?: [^;&|]*)?$/,
  endings: ['.py'],
  read,
  signs: {
    failedTest: /^(?:FAIL|ERROR): (test\w*) \([\w.]+\)|^(test\w*) \([\w.]+\) \.{3} (?:FAIL|ERROR)$/,
    red: /^FAILED \((?:failures|errors|unexpected successes)=\d+/,
    green: /^OK(?: \(.+=\d+\))?$/,
    bare: { line: /^OK$/, above: /^Ran \d+ tests? in / },
  },
};

function read(found: Collector): LineReader {
  let previous = '';
  /** Set by `Ran 3 tests in 0.1s`, for the next line only, which has the result. */
  let ran: number | undefined;
  let failure: Failure | undefined;
  /** One test can fail in several subtests, and a class can fail outside any test. */
  const failedTests = new Set<string>();
  const outcomes = new Map<string, TestOutcome>();
  let running: TestOutcome | undefined;

  /** A test's own output may hide its `ok`, so a test counts as passed until a line says otherwise. */
  function readProgress(line: string): void {
    for (const [, method = '', place = ''] of line.matchAll(STARTED)) {
      found.name(method);
      const id = idOf(method, place);
      const isTest = !place.startsWith(LOADER) && !FIXTURE.test(method);
      running = isTest ? found.test(id, 'passed') : undefined;
      if (running) outcomes.set(id, running);
    }
    if (running && SKIPPED.test(line)) running.result = 'skipped';
  }

  function addFailure(method: string, place: string, subtest: string): Failure {
    const isLoadError = place.startsWith(LOADER);
    const id = isLoadError ? method : idOf(method, place);
    const outcome = outcomes.get(id);
    if (outcome) outcome.result = 'failed';
    if (isLoadError) found.expectTests(-1);
    if (FIXTURE.test(method)) found.isCutShort = true;
    else failedTests.add(id);
    return found.fail(id + subtest, { isLoadError });
  }

  function addSummary(total: number, details: string): void {
    const count = (name: string): number =>
      Number(new RegExp(`(?:^|, )${name}=(\\d+)`).exec(details)?.[1] ?? 0);
    const failed = count('failures') + count('errors') + count('unexpected successes');
    const skipped = count('skipped') + count('expected failures');
    found.summary(
      { passed: Math.max(0, total - failedTests.size - skipped), failed, skipped },
      {
        passed: Math.max(0, total - failed - count('skipped')),
        failed: count('failures') || failed,
        skipped: count('skipped'),
      },
    );
    found.expectNames(total);
    found.expectTests(Math.max(0, total - skipped));
    failedTests.clear();
    outcomes.clear();
    running = undefined;
  }

  return (line) => {
    if (!line) return false;
    const [above, total] = [previous, ran];
    previous = line;
    ran = /^-{70}$/.test(above) ? figureOfRun(line) : undefined;

    const ending = total === undefined ? null : ENDING.exec(line);
    const [, method, place, subtest] = (/^={70}$/.test(above) && FAILURE.exec(line)) || [];
    if (ending) addSummary(total!, ending[1] ?? '');
    else if (method) failure = addFailure(method, place!, subtest!);
    else if (ran !== undefined) failure = undefined;
    else if (failure && /^(?!Traceback)\S/.test(line)) explain(failure.message, line);
    else if (line.includes(' (') || running) readProgress(line);
    return ending !== null;
  };
}

/** Before Python 3.11 the place ends with the class. */
function idOf(method: string, place: string): string {
  return place.endsWith(`.${method}`) ? place : `${place}.${method}`;
}

function figureOfRun(line: string): number | undefined {
  const figure = /^Ran (\d+) tests? in [\d.]+s$/.exec(line)?.[1];
  return figure === undefined ? undefined : Number(figure);
}
