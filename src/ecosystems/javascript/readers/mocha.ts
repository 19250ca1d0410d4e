import { type Counts, type Failure, noTests } from '../../../contract/test-results.ts';
import { type Collector, explain, Headings, type LineReader, type Reader } from '../../reader.ts';
import { JAVASCRIPT_ENDINGS } from '../endings.ts';

/** `✔ adds (52ms)`, `- skips` or `1) discounts`. */
const RESULT = /^( {2,})([✔✓√-]|\d+\)) (.+?)(?: \(\d+ms\))?$/;
/** A suite's title, and not a stack frame that a test has printed. */
const SUITE = /^((?: {2})+)(?!at .*:\d+\)?$)(\S.*)/;
const TOTAL = /^ {2}(\d+) (passing(?= \(\d+\w+\)$)|pending$|failing$)/;
/** Playwright marks and numbers its tests as mocha does. */
const OF_PLAYWRIGHT = /\.\w+:\d+:\d+ › /;

export const mocha: Reader = {
  runner: 'mocha',
  opens: /^[>$] (?:npx )?mocha(?: (?!.*(?:-R|--reporter))[^;&|]*)?$/,
  endings: JAVASCRIPT_ENDINGS,
  read,
  signs: {
    failedTest: /^ {2}\d+\) (".+" hook.*):$/,
    red: /^(?: {2})?[1-9]\d* failing$/,
    green: /^(?: {2})?\d+ passing \(\d+\w+\)$/,
    ofPart: /passing/,
  },
};

function read(found: Collector): LineReader {
  let totals: Counts | undefined;
  /** How many failures the recap has shown. */
  let recapped = 0;
  /** In the recap, a title has a line for each suite and ends with a colon. These are its lines so far. */
  let title: string[] | undefined;
  let failure: Failure | undefined;

  const suites = new Headings();
  /** Inside an object that a test has logged, whose lines are indented as suites are. */
  let isInObject = false;

  function readListing(line: string): void {
    if (/^\S/.test(line)) isInObject = /[[{]$/.test(line);
    const [, indent = '', mark, name] = RESULT.exec(line) ?? [];
    const [, margin = '', suite] = SUITE.exec(line) ?? [];
    if (name) {
      found.name(name);
      const result = resultOf(mark!);
      // The recap numbers its failures in the same way, and has diffs with dashes.
      if (result !== 'passed' && (title || failure)) return;
      found.test([...suites.titlesAbove(indent.length), name].join(' > '), result);
    } else if (suite && !isInObject) suites.add(margin.length, suite);
  }

  function readRecap(line: string, { failed }: Counts): void {
    const start = `  ${recapped + 1}) `;
    if (recapped < failed && line.startsWith(start)) {
      recapped++;
      title = [];
      line = line.slice(start.length);
    }
    if (!title) return explain(failure?.message, line);
    title.push(line.trim().replace(/:$/, ''));
    if (!line.endsWith(':')) return;
    failure = found.fail(title.join(' > '));
    // The tests under a hook that failed are not run, and not counted.
    found.isCutShort ||= /^"(?:before|after) (?:all|each)" hook/.test(title.at(-1)!);
    title = undefined;
  }

  return (line) => {
    if (OF_PLAYWRIGHT.test(line)) return false;
    const [, figure, word] = TOTAL.exec(line) ?? [];
    if (word === 'passing') {
      totals = found.summary({ ...noTests(), passed: Number(figure) });
      found.expectNames(Number(figure));
      found.expectTests(Number(figure));
      [recapped, failure] = [0, undefined];
    } else if (word && totals) totals[word === 'pending' ? 'skipped' : 'failed'] = Number(figure);
    else {
      // A line of npm's or make's ends the last failure's message.
      if (recapped === totals?.failed && /^(?:>|npm|make)/.test(line)) failure = undefined;
      if (totals?.failed) readRecap(line, totals);
      readListing(line);
    }
    return word !== undefined;
  };
}

function resultOf(mark: string): keyof Counts {
  if (mark === '-') return 'skipped';
  return mark.endsWith(')') ? 'failed' : 'passed';
}
