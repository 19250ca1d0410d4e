import { LIMITS } from '../../contract/limits.ts';
import { type Counts, noTests } from '../../contract/test-results.ts';
import { type Collector, explain, type LineReader, type Reader } from '../reader.ts';

/** `2/4 Test #2: adds ....   Passed    0.01 sec`. A repeat of a test lacks the leading `2/4`. */
const RESULT = /^ *(?:\d+\/\d+ +)?Test +#(\d+): (.+?) \.* *(Passed|\*{3}.*?) +[\d.]+ sec$/;
const STARTED = /^ {4,}Start +\d+: /;
const SUMMARY = /^\d+% tests passed(?:, (\d+) tests? failed)? out of (\d+)$/;
const CLOSING =
  /^The following tests FAILED:$|^\t *\d+ - .* \(.+\)|^Errors while running CTest$|^Use "--rerun-failed /;

export const ctest: Reader = {
  runner: 'ctest',
  // Not its first line, `Test project …`, which another runner's test could well print.
  opens: STARTED,
  readsAlone: true,
  read,
  signs: {
    failedTest: /^ *\d+\/\d+ Test +#\d+: (.+?) \.*\*{3}(?:Failed|Exception|Timeout)/,
    red: /^\d+% tests passed, [1-9]\d* tests? failed|^Errors while running CTest$/,
    green: /^100% tests passed(?:, 0 tests failed)? out of \d+$/,
  },
};

interface Try {
  name: string;
  result: keyof Counts;
  message: string[];
}

function read(found: Collector): LineReader {
  /** The last try of each test, by its number. */
  const tries = new Map<string, Try>();
  let message: string[] | undefined;

  return (line) => {
    const [, number, name = '', status = ''] = RESULT.exec(line) ?? [];
    const [, failed = 0, total] = SUMMARY.exec(line) ?? [];
    if (number && tries.size < LIMITS.namedTests) {
      const result = resultOf(status);
      message = result === 'failed' ? [] : undefined;
      tries.set(number, { name, result, message: message ?? [] });
    } else if (total) {
      addSummary(found, [...tries.values()], Number(failed), Number(total));
      tries.clear();
      message = undefined;
      return true;
    } else if (line === 'No tests were found!!!') {
      found.summary();
      return true;
    } else if (STARTED.test(line)) message = undefined;
    else explain(message, line);
    return found.isRecognised && CLOSING.test(line);
  };
}

function resultOf(status: string): keyof Counts {
  if (status === 'Passed') return 'passed';
  return /Skipped|\(Disabled\)/.test(status) ? 'skipped' : 'failed';
}

/** ctest's own totals take a skipped test for a pass, and omit a disabled one. Either count is fair. */
function addSummary(found: Collector, tries: Try[], failed: number, total: number): void {
  const counts = noTests();
  for (const { name, result, message } of tries) {
    counts[result]++;
    found.test(name, result);
    if (result === 'failed') found.fail(name, { message });
  }
  const own = { passed: total - failed, failed, skipped: 0 };
  const hasAll = tries.length >= total;
  found.summary(hasAll ? counts : own, own);
  // No `names` are given: a test of ctest's is often a whole program, and no test in a source file.
  found.expectTests(hasAll ? counts.passed + counts.failed : Infinity);
}
