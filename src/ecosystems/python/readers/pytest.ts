import { LIMITS } from '../../../contract/limits.ts';
import type { Counts, TestOutcome } from '../../../contract/test-results.ts';
import { type Collector, explain, figureOf, type LineReader, type Reader } from '../../reader.ts';

const HEADING = /^=+ (.+?) =+$/;
/** `=== 1 failed, 2 passed in 0.12s ===`. With `-q` it has no bars. */
const SUMMARY =
  /^(?:=+ )?(no tests ran|\d+ [a-z ]+(?:, \d+ [a-z ]+)*) in [\d.]+s(?: \(.*\))?(?: =+)?$/;
/** A line of the closing list: `FAILED test_cart.py::test_adds[1] - assert 1 == 2`. */
const OUTCOME = /^(PASSED|FAILED|ERROR|XFAIL|XPASS|SKIPPED|SUBFAILED(?:[[(].*?[\])])*) (.+)/;
const TEST_AND_MESSAGE = /^([^[]+?(?:\[.*?\])?)(?: - (.*))?$/;
/** `___ TestCart.test_adds ___`, or `___ ERROR at setup of test_adds ___`. */
const TRACEBACK = /^_+ (?:ERROR (?:at \w+ of|collecting) |\[doctest\] )?(.*[^_ ].*?) _+$/;
/** `test_cart.py ..F [ 60%]`, or with `-v`, a line that starts with a test's id. */
const PROGRESS = /^(\S+\.py)(?:::| [.FEsxXRu,-]+(?: +\[.*\])?$)/;

export const pytest: Reader = {
  runner: 'pytest',
  opens: /^=+ test session starts =+$/,
  outranksJunit: true,
  endings: ['.py'],
  read,
  signs: {
    failedTest:
      /^(?:FAILED|ERROR) (\S+\.py::\S+)|^(\S+\.py::\S+) (?:FAILED|ERROR)\b|^=+ (?:FAILURES|ERRORS) =+$/,
    red: /^(?:=+ )?(?:\d+ [a-z ]+, )*[1-9]\d* (?:failed|errors?)(?:, \d+ [a-z ]+)* in [\d.]+s(?: \(.*\))?(?: =+)?$/,
    green: /^(?:=+ )?\d+ passed(?:, \d+ [a-z ]+)* in [\d.]+s(?: \(.*\))?(?: =+)?$/,
  },
};

function read(found: Collector): LineReader {
  let section = '';
  /** Above zero inside the output of a pytest that a test has run. */
  let nesting = 0;
  /** Each failure's message, by the heading of its traceback. The closing list cuts messages short. */
  const messages = new Map<string, string[]>();
  let message: string[] | undefined;
  let isInDoctest = false;
  /** The totals of pytest's closing list. With `-qq` there is no summary after it. */
  let listed: Counts | undefined;
  /** A test is listed again for each failed subtest, and for an error in its teardown. */
  const outcomes = new Map<string, TestOutcome>();

  function addTest(id: string, result: keyof Counts, file: string): void {
    const known = outcomes.get(id);
    if (!known) outcomes.set(id, found.test(id, result, file));
    else if (result === 'failed') {
      known.result = result;
      found.expectTests(-1);
    }
  }

  function addOutcome(outcome: string, text: string): void {
    // Skipped tests are grouped, as in `SKIPPED [2] test_cart.py:9: slow`.
    const [, count = 1, place] = /^\[(\d+)\] (.*?):/.exec(text) ?? [];
    const [, id = text, cut = ''] = TEST_AND_MESSAGE.exec(text) ?? [];
    const [file = '', ...parts] = id.split('::');
    found.file(place ?? file);
    // A list that has the passes too is complete.
    if (outcome === 'PASSED') {
      [found.filesDue, found.lacksTotals] = [0, false];
      found.expectTests(0);
    }
    const result = resultOf(outcome);
    listed![result] += Number(count);
    if (parts.length && place === undefined) addTest(id, result, file);
    if (result !== 'failed') return;
    const whole = messages.get(parts.join('.') || file);
    const subtest = outcome.slice('SUBFAILED'.length);
    const more = { file, message: whole?.length ? whole : [cut], isLoadError: !parts.length };
    found.fail(subtest ? `${id} ${subtest}` : id, more);
  }

  function addSummary(text: string): void {
    // The real summary replaces the one that was counted from the closing list.
    if (listed) found.summaries.pop();
    const count = (...words: string[]): number => figureOf(text, ...words);
    found.summary(
      {
        passed: count('passed', 'xpassed'),
        failed: count('failed', 'errors?'),
        skipped: count('skipped', 'xfailed'),
      },
      { passed: count('passed'), failed: count('failed'), skipped: count('skipped') },
    );
    const hasRunNoFile = !count('passed', 'skipped') && !found.files.size;
    if (hasRunNoFile) found.expectFiles(0);
    [section, listed, found.lacksTotals] = ['', undefined, false];
    found.expectTests(count('passed', 'failed'));
    outcomes.clear();
    messages.clear();
  }

  return (line) => {
    const summary = SUMMARY.exec(line)?.[1];
    const heading = HEADING.exec(line)?.[1];
    if (summary && /passed|failed|skipped|error|deselected|warning|no tests/.test(summary)) {
      if (nesting) nesting--;
      else addSummary(summary);
      return true;
    }
    if (heading === 'test session starts' && section && !listed) nesting++;
    if (nesting) return false;

    const [, outcome, text] = (listed && OUTCOME.exec(line)) || [];
    const traceback = TRACEBACK.exec(line)?.[1];
    const file = PROGRESS.exec(line)?.[1];
    if (heading) [section, listed, isInDoctest] = [heading, undefined, false];
    if (heading === 'short test summary info') {
      listed = found.summary();
      found.lacksTotals = true;
    } else if (outcome) addOutcome(outcome, text!);
    else if (/^!+ .* !+$|^FAIL Required test coverage/.test(line)) found.isCutShort = true;
    else if (traceback && messages.size < LIMITS.namedFailures) {
      message = [];
      messages.set(traceback, message);
      isInDoctest = line.includes('_ [doctest] ');
    } else if (line.startsWith('E ')) explain(message, line.slice(1));
    // A doctest's failure has no such mark. It follows the numbered lines of the docstring.
    else if (isInDoctest && !/^\d{3,}(?: |$)|^\S+:\d+: \w+$/.test(line)) explain(message, line);
    else if (file && section === 'test session starts') {
      found.file(file);
      found.filesDue = 0;
    }
    return false;
  };
}

function resultOf(outcome: string): keyof Counts {
  if (/FAILED|ERROR/.test(outcome)) return 'failed';
  return outcome.includes('PASS') ? 'passed' : 'skipped';
}
