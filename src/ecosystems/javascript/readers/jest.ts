import type { Counts, Failure } from '../../../contract/test-results.ts';
import {
  type Collector,
  explain,
  figureOf,
  Headings,
  type LineReader,
  type Reader,
} from '../../reader.ts';
import { JAVASCRIPT_ENDINGS } from '../endings.ts';

const FILE = /^ ?(PASS|FAIL) +(.+?)(?: \([\d.]+ m?s.*\))?$/;

/** Printed with `--verbose`, and in a run of one file. */
const TEST = /^( +)([✓√✕×]|○ skipped|✎ todo) (.*?)(?: \([\d.]+ m?s\))?$/;
/** A Windows console gets the second mark of each pair. */
const RESULTS: Record<string, keyof Counts> = {
  '✓': 'passed',
  '√': 'passed',
  '✕': 'failed',
  '×': 'failed',
};

/** Jest gives these the same bullet as a failure. */
const NOTICE = /^(?:Console$|Cannot log after|Deprecation Warning|Validation|process\.exit called)/;

export const jest: Reader = {
  runner: 'jest',
  opens: /^[>$] (?:npx )?jest(?: [^;&|]*)?$/,
  endings: JAVASCRIPT_ENDINGS,
  read,
  signs: {
    failedTest:
      /^ ?FAIL (?:\S+ )?\S+\.[cm]?[jt]sx?(?: \([\d.]+ m?s\))?$|^ *✕ (.+?)(?: \([\d.]+ m?s\))?$/,
    red: /^(?:Tests|Test Suites): +[1-9]\d* failed, .*total$/,
    green: /^Tests: +(?:\d+ (?:skipped|todo), )*\d+ passed, \d+ total$/,
  },
};

function read(found: Collector): LineReader {
  let failingFile: string | undefined;
  let failure: Failure | undefined;
  let isAfterSuites = false;
  /** A test is shown once for each of its errors, and once more in the recap of a long run. */
  const shown = new Set<string>();

  /** A file's tests follow its own line, up to an empty one. */
  let listing: { file: string; suites: Headings } | undefined;

  function addListed(line: string, file: string, suites: Headings): void {
    const [, indent, mark, title = ''] = TEST.exec(line) ?? [];
    if (indent === undefined) return suites.add(line.search(/\S/), line.trim());
    const name = [...suites.titlesAbove(indent.length), title].join(' › ');
    found.test(name, RESULTS[mark!] ?? 'skipped', file);
  }

  function addFailure(file: string, title: string): Failure | undefined {
    if (NOTICE.test(title) || shown.has(file + title)) return undefined;
    shown.add(file + title);
    const isLoadError = title === 'Test suite failed to run';
    return found.fail(isLoadError ? file : title, { file, isLoadError });
  }

  return (line) => {
    const [, result, file] = FILE.exec(line) ?? [];
    const title = /^ {2}● (.+)/.exec(line)?.[1];
    if (title || !line.startsWith('  ')) listing = undefined;
    if (listing) addListed(line, listing.file, listing.suites);
    else if (file) {
      found.file(file);
      listing = { file, suites: new Headings() };
      [failingFile, failure] = [result === 'FAIL' ? file : undefined, undefined];
    } else if (title) failure = failingFile ? addFailure(failingFile, title) : undefined;
    else if (/^Test Suites: .*\d+ total$/.test(line)) {
      const ran = figureOf(line, 'passed', 'failed');
      found.expectFiles(ran);
      found.isCutShort ||= ran + figureOf(line, 'skipped') < figureOf(line, 'total');
      [isAfterSuites, failingFile, failure] = [true, undefined, undefined];
      return true;
    } else if (isAfterSuites && /^Tests: .*\d+ total$/.test(line)) {
      const counts = { passed: figureOf(line, 'passed'), failed: figureOf(line, 'failed') };
      found.summary(
        { ...counts, skipped: figureOf(line, 'skipped', 'todo') },
        { ...counts, skipped: figureOf(line, 'skipped') },
      );
      found.expectTests(counts.passed + counts.failed);
      isAfterSuites = false;
      return true;
    } else if (/^No tests found(?:, exiting with code| related to files changed)/.test(line)) {
      found.noTestsFound();
    } else if (/^Snapshots: .*total$/.test(line)) return true;
    else if (/^Jest: .*threshold/.test(line)) found.isCutShort = true;
    else if (/^ {4}/.test(line)) explain(failure?.message, line);
    return false;
  };
}
