import type { Counts, TestOutcome } from '../../contract/test-results.ts';
import { JAVASCRIPT_ENDINGS } from '../javascript/endings.ts';
import {
  type Collector,
  explain,
  figureOf,
  Headings,
  type LineReader,
  type Reader,
} from '../reader.ts';

const FILE = /^running \d+ tests? from (?:\.\/)?(.+)$/;
/** `adds ... ok (2ms)`. With `--parallel`, a step reads `./cart_test.ts => cart ... adds ... ok`. */
const RESULT =
  /^( *)(?:\.\/(.+?) => )?(.+) \.\.\. (ok|FAILED|ignored|cancelled)(?: \(due to .*?\))?(?: \(\d\w*s\))?$/;
/** The heading of an error, as in `discounts => ./cart_test.ts:9:6`. */
const ERROR = /^(.+) => (?:\.\/)?(.+):\d+:\d+$/;
const SUMMARY = /^(?:ok|FAILED) \| \d+ passed.* \| \d+ failed.* \(\d\w*s\)$/;

export const denoTest: Reader = {
  runner: 'deno test',
  opens: /^running \d+ tests? from /,
  endings: JAVASCRIPT_ENDINGS,
  read,
  signs: {
    failedTest: /^ *(\S.*) \.\.\. FAILED \(\d\w*s\)$/,
    red: /^FAILED \| \d+ passed|^error: Test failed$/,
    green: /^ok \| \d+ passed.* \| 0 failed/,
  },
};

function read(found: Collector): LineReader {
  let file: string | undefined;
  let section: 'tests' | 'output' | 'ERRORS' | 'FAILURES' = 'tests';
  let message: string[] | undefined;
  const headings = new Headings();
  /** A test with steps is only their suite, unless it fails by itself. */
  const suites = new Set<string>();
  let failed: TestOutcome[] = [];
  /** How many tests the files announced, and how many have had a line. Steps do not count. */
  let [announced, listed] = [0, 0];

  function readListing(line: string): void {
    const [, indent = '', place = file, title, word] = RESULT.exec(line) ?? [];
    const [, margin, opened] = /^( *)(\S.*) \.\.\.$/.exec(line) ?? [];
    if (opened) headings.add(margin!.length, opened);
    if (!title || !place) return;
    const titles = [...headings.titlesAbove(indent.length), ...title.split(' ... ')];
    const name = titles.join(' > ');
    found.name(name);
    found.file(place);
    if (titles.length === 1) listed++;
    else suites.add(`${place} ${titles.slice(0, -1).join(' > ')}`);
    const isSuite = suites.delete(`${place} ${name}`);
    if (isSuite && !/FAILED \(\d/.test(line)) return;
    const result = resultOf(word!);
    const outcome = found.test(name, result, place);
    if (result === 'failed') failed.push(outcome);
  }

  function readError(line: string): void {
    const [, title, place] = ERROR.exec(line) ?? [];
    const broken = /^(?:\.\/)?(.+) \(uncaught error\)$/.exec(line)?.[1];
    if (broken) message = found.fail(broken, { file: broken, isLoadError: true }).message;
    else if (title) {
      const name = title.replaceAll(' ... ', ' > ');
      // For a step that `it` made, the heading names a file of the library, so the listing's is better.
      const listedFailure = failed.find((each) => each.name === name);
      failed = failed.filter((each) => each !== listedFailure);
      message = found.fail(name, { file: listedFailure?.file ?? place }).message;
    } else explain(message, line);
  }

  function addSummary(line: string): void {
    const counts = countsIn((word) => figureOf(line, word));
    const withSteps = countsIn((word) => {
      const steps = new RegExp(`${word} \\((\\d+) steps?\\)`).exec(line)?.[1] ?? 0;
      return figureOf(line, word) + Number(steps);
    });
    found.summary(counts, withSteps);
    const total = counts.passed + counts.failed + counts.skipped;
    const due = listed < total ? Infinity : 0;
    found.expectTests(due);
    found.expectNames(due);
    found.expectFiles(due);
    found.isCutShort ||= total < announced;
    file = message = undefined;
    announced = listed = 0;
    section = 'tests';
    failed = [];
  }

  return (line) => {
    const heading = /^ (ERRORS|FAILURES)$/.exec(line)?.[1] as typeof section | undefined;
    if (section === 'output') {
      if (/----- (?:[\w-]+ )?output end -----$/.test(line)) section = 'tests';
    } else if (/^------- (?:[\w-]+ )?output -------$/.test(line)) section = 'output';
    else if (SUMMARY.test(line)) {
      addSummary(line);
      return true;
    } else if (heading) section = heading;
    else if (line === 'error: No test modules found') addSummary('');
    else if (section === 'ERRORS') readError(line);
    else if (FILE.test(line)) {
      file = FILE.exec(line)![1]!;
      found.file(file);
      announced += figureOf(line, 'tests?');
    } else if (section === 'tests') readListing(line);
    return line === 'error: Test failed';
  };
}

function resultOf(word: string): keyof Counts {
  if (word === 'ok') return 'passed';
  return word === 'ignored' ? 'skipped' : 'failed';
}

function countsIn(figureFor: (word: string) => number): Counts {
  return {
    passed: figureFor('passed'),
    failed: figureFor('failed'),
    skipped: figureFor('ignored'),
  };
}
