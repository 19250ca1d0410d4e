import type { Counts, TestOutcome } from '../../contract/test-results.ts';
import { JAVASCRIPT } from '../javascript/endings.ts';
import { Collector, explain, figureOf, Headings, type LineReader, type Reader } from '../reader.ts';

const FILE = /^running \d+ tests? from (?:\.\/)?(.+)$/;
/** With `--parallel` a line starts with its file, and a step with the tests above it. */
const RESULT =
  /^( *)(?:\.\/(.+?) => )?(.+) \.\.\. (ok|FAILED|ignored|cancelled)(?: \(due to .*?\))?(?: \(\d\w*s\))?$/;
const ERROR = /^(.+) => (?:\.\/)?(.+):\d+:\d+$/;
const SUMMARY = /^(?:ok|FAILED) \| \d+ passed.* \| \d+ failed.* \(\d\w*s\)$/;

export const denoTest: Reader = {
  runner: 'deno test',
  opens: /^running \d+ tests? from /,
  endings: JAVASCRIPT,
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
  const above = new Headings();
  /** A test with steps is only their suite, unless it fails by itself. */
  const suites = new Set<string>();
  let failed: TestOutcome[] = [];
  /** Tests without their steps: how many the files announced, and how many have a line. */
  let [announced, listed] = [0, 0];

  function readListing(line: string): void {
    const [, indent = '', place = file, title, word] = RESULT.exec(line) ?? [];
    const [, margin, opened] = /^( *)(\S.*) \.\.\.$/.exec(line) ?? [];
    if (opened) above.add(margin!.length, opened);
    if (!title || !place) return;
    const titles = [...above.titlesAbove(indent.length), ...title.split(' ... ')];
    const name = titles.join(' > ');
    found.name(name);
    found.file(place);
    if (titles.length === 1) listed++;
    else suites.add(`${place} ${titles.slice(0, -1).join(' > ')}`);
    if (suites.delete(`${place} ${name}`) && !/FAILED \(\d/.test(line)) return;
    const result = word === 'ok' ? 'passed' : word === 'ignored' ? 'skipped' : 'failed';
    const outcome = found.test(name, result, place);
    if (result === 'failed') failed.push(outcome);
  }

  function readError(line: string): void {
    const [, title, place] = ERROR.exec(line) ?? [];
    const broken = /^(?:\.\/)?(.+) \(uncaught error\)$/.exec(line)?.[1];
    if (broken) message = found.fail(broken, { file: broken, isLoadError: true }).message;
    else if (title) {
      const name = title.replaceAll(' ... ', ' > ');
      // The place of a step that `it` made is in the library.
      const at = failed.findIndex((each) => each.name === name);
      message = found.fail(name, { file: at < 0 ? place : failed.splice(at, 1)[0]!.file }).message;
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
    found.namesDue = (found.namesDue ?? 0) + due;
    found.filesDue = (found.filesDue ?? 0) + due;
    found.isCutShort ||= total < announced;
    [file, section, message, failed, announced, listed] = [undefined, 'tests', undefined, [], 0, 0];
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

function countsIn(figureFor: (word: string) => number): Counts {
  return {
    passed: figureFor('passed'),
    failed: figureFor('failed'),
    skipped: figureFor('ignored'),
  };
}
