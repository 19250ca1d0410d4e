import { type Counts, noTests } from '../../../contract/test-results.ts';
import { type Collector, explain, type LineReader, type Reader } from '../../reader.ts';
import { JAVASCRIPT_ENDINGS } from '../endings.ts';

const FILE = /^(?:::group::)?(\S.*\.[cm]?[jt]sx?):$/;
/** `(pass) cart > adds [0.12ms]`. With colours, bun prints a mark such as `✓` in place of the word. */
const TEST = /^(?:\((pass|fail|skip|todo)\)|([✓✗»✎])) (.+?)(?: \[[\d.]+m?s\])?$/;
const TOTAL = /^ +(\d+) (pass|fail|skip|todo|errors?)$/;
const SUMMARY = /^Ran \d+ tests? across \d+ files?\./;
const RECAP = /^\d+ tests? (?:failed|skipped|todo):$/;

export const bunTest: Reader = {
  runner: 'bun test',
  opens: /^bun test v\d/,
  endings: JAVASCRIPT_ENDINGS,
  read,
  signs: {
    failedTest: /^\(fail\) (.+?)(?: \[[\d.]+m?s\])?$/,
    red: /^ *[1-9]\d* fail$|^# Unhandled error between tests$/,
    green: /^ *0 fail$/,
  },
};

function resultOf(mark: string): keyof Counts {
  if (mark === 'pass' || mark === '✓') return 'passed';
  return mark === 'fail' || mark === '✗' ? 'failed' : 'skipped';
}

function read(found: Collector): LineReader {
  let totals = noTests();
  let file: string | undefined;
  let hasTotals = false;
  let isInRecap = false;
  /** An error is printed before the line of its test. */
  let message: string[] | undefined;
  const failed = new Set<string>();

  function addTest(name: string, result: keyof Counts): void {
    if (isInRecap && (result !== 'failed' || failed.has(name))) return;
    const place = isInRecap ? undefined : file;
    found.name(name);
    found.test(name, result, place);
    if (result === 'failed') {
      failed.add(name);
      found.fail(name, { file: place, message: message ?? [] });
    }
    message = undefined;
  }

  return (line) => {
    const [, word, mark, name] = TEST.exec(line) ?? [];
    const [, figure, kind] = TOTAL.exec(line) ?? [];
    const heading = FILE.exec(line)?.[1];
    if (SUMMARY.test(line)) {
      found.summary(totals);
      // The totals are on the lines above this one, which may have been cut off.
      found.lacksTotals ||= !hasTotals;
      found.expectNames(totals.passed + totals.failed);
      found.expectTests(totals.passed + totals.failed);
      [totals, file, hasTotals, isInRecap] = [noTests(), undefined, false, false];
      failed.clear();
      return true;
    }
    if (kind === 'pass') [totals, hasTotals] = [noTests(), true];
    if (kind?.startsWith('error')) found.isCutShort ||= hasTotals;
    else if (kind) totals[resultOf(kind)] = Number(figure);
    else if (name) addTest(name, resultOf(word ?? mark!));
    else if (heading) [file, message] = [heading, undefined];
    else if (RECAP.test(line)) isInRecap = true;
    else if (line === '# Unhandled error between tests' && file) {
      message = found.fail(file, { file, isLoadError: true }).message;
    } else {
      if (/^(?:error|\w*Error): /.test(line) && message?.length !== 0) message = [];
      explain(message, line);
    }
    return kind !== undefined && hasTotals;
  };
}
