import { noTests } from '../../../contract/test-results.ts';
import { type Collector, explain, figureOf, type LineReader, type Reader } from '../../reader.ts';

const FAILED_EXAMPLE = /^File ".*", line (?:\d+|\?), in (\S+)$/;
const LIST_HEADING = /^\d+ items? (?:passed all tests|had failures):$/;
const PASSED_ITEM = /^ +\d+ tests? in (\S+)$/;
const FAILED_ITEM = /^ +\d+ of +\d+ in (\S+)$/;
const TEXT_ENDINGS = ['.txt', '.rst', '.md'];

/** `python -m doctest`. A test is one docstring or text file, and the totals count its examples. */
export const doctest: Reader = {
  runner: 'doctest',
  endings: ['.py', ...TEXT_ENDINGS],
  read,
  signs: {
    failedTest: /^ +[1-9]\d* of +\d+ in ([\w.]+)$/,
    red: /^\*{3}Test Failed\*{3} \d+ failures?/,
    green: /^Test passed\.$/,
    ofPart: /^Test passed/,
    bare: { line: /^Test passed\.$/, above: /^\d+ passed(?: and 0 failed)?\.$/ },
  },
};

function read(found: Collector): LineReader {
  const messages = new Map<string, string[]>();
  let message: string[] | undefined;
  let items = noTests();
  let isInList = false;
  let previous = '';
  let hasTotals = false;

  function addItem(name: string, result: 'passed' | 'failed'): void {
    const file = fileOf(name);
    found.name(name);
    found.test(name, result, file);
    items[result]++;
    if (result === 'failed') found.fail(name, { file, message: messages.get(name) ?? [] });
  }

  return (line) => {
    const above = previous;
    previous = line;
    const passed = isInList ? PASSED_ITEM.exec(line)?.[1] : undefined;
    const failed = isInList ? FAILED_ITEM.exec(line)?.[1] : undefined;
    const example = /^\*{70}$/.test(above) ? FAILED_EXAMPLE.exec(line)?.[1] : undefined;
    isInList = LIST_HEADING.test(line) || Boolean(passed ?? failed);

    if (passed) addItem(passed, 'passed');
    else if (failed) addItem(failed, 'failed');
    else if (example) {
      message = messages.get(example) ?? [];
      messages.set(example, message);
    } else if (/^\d+ tests? in \d+ items?\.$/.test(above) && /^\d+ passed/.test(line)) {
      const [passes, failures] = [figureOf(line, 'passed'), figureOf(line, 'failed')];
      found.summary({ passed: passes, failed: failures, skipped: 0 }, items);
      found.expectNames(0);
      found.expectTests(0);
      items = noTests();
      hasTotals = true;
      return true;
    } else if (/^\*{3}Test Failed\*{3} \d+ failure/.test(line)) {
      found.isRecognised = true;
      found.lacksTotals ||= !hasTotals;
      // doctest stops at the first file that fails.
      found.isCutShort = true;
      return true;
    } else if (/^(?:\*{70}|Trying:|\d+ items? .*:)$/.test(line)) message = undefined;
    else if (!/^(?:Failed example:|Traceback|\s+File ")/.test(line.trimEnd())) {
      explain(message, line);
    }
    return false;
  };
}

/** doctest imports a module by its bare name, and does not print the folder. */
function fileOf(item: string): string {
  return TEXT_ENDINGS.some((ending) => item.endsWith(ending)) ? item : `${item.split('.')[0]}.py`;
}
