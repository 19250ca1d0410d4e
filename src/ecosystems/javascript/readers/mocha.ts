import { type Counts, type Failure, noTests } from '../../../contract/test-results.ts';
import { Collector, explain, Headings, type LineReader, type Reader } from '../../reader.ts';
import { JAVASCRIPT } from '../endings.ts';

const RESULT = /^( {2,})([✔✓√-]|\d+\)) (.+?)(?: \(\d+ms\))?$/;
/** A suite's title, and not a stack frame that a test has printed. */
const SUITE = /^((?: {2})+)(?!at .*:\d+\)?$)(\S.*)/;
/** Playwright marks and numbers its tests as mocha does. */
const OF_PLAYWRIGHT = /\.\w+:\d+:\d+ › /;

export const mocha: Reader = {
  runner: 'mocha',
  opens: /^[>$] (?:npx )?mocha(?: (?!.*(?:-R|--reporter))[^;&|]*)?$/,
  endings: JAVASCRIPT,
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
  /** How many failures the recap has shown, and the parts so far of the title that it is at. */
  let recapped = 0;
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
      const result = mark === '-' ? 'skipped' : mark!.endsWith(')') ? 'failed' : 'passed';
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
    const [, figure, word] =
      /^ {2}(\d+) (passing(?= \(\d+\w+\)$)|pending$|failing$)/.exec(line) ?? [];
    if (word === 'passing') {
      totals = found.summary({ ...noTests(), passed: Number(figure) });
      found.namesDue = (found.namesDue ?? 0) + Number(figure);
      found.expectTests(Number(figure));
      [recapped, failure] = [0, undefined];
    } else if (word && totals) totals[word === 'pending' ? 'skipped' : 'failed'] = Number(figure);
    else {
      if (/^\S/.test(line) && recapped === totals?.failed && /^(?:>|npm|make)/.test(line)) {
        failure = undefined;
      }
      if (totals?.failed) readRecap(line, totals);
      readListing(line);
    }
    return word !== undefined;
  };
}
