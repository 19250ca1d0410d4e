import { type Collector, explain, type LineReader, type Reader } from '../reader.ts';

const BANNER = /^PHPUnit \d.* by Sebastian Bergmann/;
const ALL_PASSED = /^OK \((\d+) tests?, \d+ assertions?\)$/;
const TOTALS = /^Tests: \d+, Assertions: \d+(?:, [A-Z][\w ]+: \d+)*\.$/;
/** As in `1) Shop\CartTest::testAdds with data set #2`. */
const FAILED_TEST = /^\d+\) ([\w\\]+::\w+)(?: with data set (#\d+|".*?"))?/;

export const phpunit: Reader = {
  runner: 'PHPUnit',
  opens: BANNER,
  endings: ['.php', '.phpt'],
  read,
  signs: {
    // No `failedTest`: the lists of skipped and of risky tests look like the list of failures.
    red: /^Tests: \d+, Assertions: \d+.*, (?:Errors|Failures): \d/,
    green:
      /^OK \(\d+ tests?, \d+ assertions?\)$|^Tests: \d+, Assertions: (?!.*(?:Errors|Failures))/,
  },
};

function read(found: Collector): LineReader {
  let hasStarted = false;
  let isInFailures = false;
  let message: string[] | undefined;

  return (line) => {
    hasStarted ||= BANNER.test(line);
    const section = /^There (?:was|were) \d+ (.+):$/.exec(line)?.[1];
    const [, name, row] = (isInFailures && FAILED_TEST.exec(line)) || [];
    const passed = ALL_PASSED.exec(line)?.[1];

    if (passed || TOTALS.test(line) || (hasStarted && line === 'No tests executed!')) {
      const sum = (...words: string[]): number =>
        words.reduce((total, word) => total + figureAfter(word, line), 0);
      const [failed, skipped] = [sum('Errors', 'Failures'), sum('Skipped', 'Incomplete')];
      const all = passed ? Number(passed) : sum('Tests');
      found.summary({ passed: Math.max(0, all - failed - skipped), failed, skipped });
      [hasStarted, isInFailures, message] = [false, false, undefined];
      return true;
    }
    if (section) [isInFailures, message] = [/^(?:failure|error)s?$/.test(section), undefined];
    else if (name) message = found.fail(row ? `${name} [${row}]` : name).message;
    else if (!/^\S+\.php:\d+$|^(?:FAILURES|ERRORS)!$/.test(line)) explain(message, line);
    return false;
  };
}

function figureAfter(word: string, line: string): number {
  return Number(new RegExp(`(?:^|, )${word}: (\\d+)`).exec(line)?.[1] ?? 0);
}
