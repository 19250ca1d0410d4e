// A reader knows one test runner's lines. It writes to a collector, which keeps memory bounded.
import { LIMITS } from '../contract/limits.ts';
import {
  type Counts,
  type Failure,
  noTests,
  type RunnerResults,
  sumOf,
  type TestOutcome,
  type TestResults,
} from '../contract/test-results.ts';
import { detached, shorten } from './failure-message.ts';

export { explain } from './failure-message.ts';

/** Takes the lines of one output stream. Gives true for a line that was its runner's summary. */
export type LineReader = (line: string) => boolean | void;

export interface Reader {
  runner: string;
  /** The endings of the files that it can run tests from. Absent if it can run any. */
  endings?: string[];
  /** Its summary and its JUnit file count differently. The summary wins, as agents quote that. */
  outranksJunit?: boolean;
  /** It names its tests only in XML, so its output alone says no more than its exit status. */
  needsXml?: boolean;
  /**
   * Matches the start of a run: the runner's first line, or `$ ` and a command that runs nothing
   * else. From there to the runner's summary, any other summary is taken for a test's own output.
   */
  opens?: RegExp;
  /** Its tests may be other runners, whose output it shows. No other reader gets a line of its run. */
  readsAlone?: boolean;
  /** Called once for standard output and once for standard error, with one collector. */
  read: (found: Collector) => LineReader;
  signs: Signs;
}

/** Lines that tell how a run went even by themselves, as after `| tail -n 3` or `| grep`. */
interface Signs {
  /** One test or file has failed. A group that matches is the test's name. */
  failedTest?: RegExp;
  /** Totals with a failure. An excerpt's first line may have lost its indentation. */
  red: RegExp;
  /** Totals with no failure. */
  green?: RegExp;
  /** The green lines that a red one may still follow, as they cover one package or only the passes. */
  ofPart?: RegExp;
  /** A line as common as `OK` counts only under a line with text that matches `above`. */
  bare?: { line: RegExp; above: RegExp };
}

/** The tests, failures and totals that one reader has found in one output. */
export class Collector {
  readonly names: string[] = [];
  readonly tests: TestOutcome[] = [];
  readonly files = new Set<string>();
  readonly failures: Failure[] = [];
  /** Two fair readings of each summary. For example, pytest's `xfailed` may count as skipped or not. */
  readonly summaries: [plain: Counts, other: Counts][] = [];

  /** Set by the runner's summary. Without one, the lines that matched were another program's. */
  isRecognised = false;
  isCutShort = false;
  lacksTotals = false;
  /**
   * How many entries `names`, `files` and `tests` should have, by the runner's totals. A shorter
   * list is incomplete, and is left out of the results. So is a list with no number here.
   */
  namesDue?: number;
  filesDue?: number;
  testsDue?: number;

  get isBlank(): boolean {
    const lists = [this.names, this.tests, this.failures];
    return !this.isRecognised && !this.files.size && lists.every(({ length }) => !length);
  }

  /** The result may still be corrected afterwards, as some runners print it later. */
  test(name: string, result: keyof Counts, file?: string): TestOutcome {
    const outcome = { name: detached(name), ...(file && { file: detached(file) }), result };
    if (this.tests.length < LIMITS.namedTests) this.tests.push(outcome);
    else this.testsDue = Infinity;
    return outcome;
  }

  /** Skipped tests do not count. 0 says that the list is complete, and `Infinity` that it is not. */
  expectTests(count: number): void {
    this.testsDue = (this.testsDue ?? 0) + count;
  }

  expectNames(count: number): void {
    this.namesDue = (this.namesDue ?? 0) + count;
  }

  expectFiles(count: number): void {
    this.filesDue = (this.filesDue ?? 0) + count;
  }

  name(name: string): void {
    if (this.names.length < LIMITS.namedTests) this.names.push(detached(name));
    else this.namesDue = Infinity;
  }

  file(file: string): void {
    if (!this.files.has(file) && this.files.size < LIMITS.namedTests) {
      this.files.add(detached(file));
    }
  }

  fail(name: string, more: Partial<Failure> = {}): Failure {
    const failure = { name: detached(name), message: [], ...more };
    if (this.failures.length < LIMITS.namedFailures) this.failures.push(failure);
    else this.isCutShort = true;
    return failure;
  }

  /** The counts may still be filled in afterwards. */
  summary(plain: Counts = noTests(), other = plain): Counts {
    this.isRecognised = true;
    this.summaries.push([plain, other]);
    return plain;
  }

  /** For a runner's message that it found no test file, which stands in place of a summary. */
  noTestsFound(): void {
    this.expectFiles(0);
    this.expectTests(0);
    this.summary();
  }
}

/** The sum of the figures that stand before some words, as in `1 failed, 2 passed`. */
export function figureOf(text: string, ...words: string[]): number {
  const figures = text.matchAll(new RegExp(`(\\d+) (?:${words.join('|')})\\b`, 'g'));
  return [...figures].reduce((sum, [, figure]) => sum + Number(figure), 0);
}

/** The suites above a line, where a runner shows them by indentation alone. */
export class Headings {
  #open: { indent: number; title: string }[] = [];

  add(indent: number, title: string): void {
    this.#open = [...this.#above(indent), { indent, title }];
  }

  /** Also closes the headings that are indented as far, or further. */
  titlesAbove(indent: number): string[] {
    this.#open = this.#above(indent);
    return this.#open.map(({ title }) => title);
  }

  #above(indent: number): { indent: number; title: string }[] {
    return this.#open.filter((heading) => heading.indent < indent);
  }
}

export interface Reading extends Pick<RunnerResults, 'runner' | 'endings' | 'packages'> {
  found: Collector;
}

/** Nothing if no runner was recognised. */
export function combineReadings(readings: Reading[]): TestResults | undefined {
  const recognised = readings.filter(({ found }) => found.isRecognised);
  if (!recognised.length) return undefined;
  const collectors = recognised.map(({ found }) => found);
  const summaries = collectors.flatMap((found) => found.summaries);
  const [plain, other] = [summaries.map(([each]) => each), summaries.map(([, each]) => each)];
  const hasTotals = collectors.every((found) => found.summaries.length && !found.lacksTotals);
  return {
    runners: recognised.map(runnerResultsOf),
    failures: collectors
      .flatMap((found) => found.failures)
      .map((failure) => ({ ...failure, message: shorten(failure.message) })),
    totals: hasTotals ? [sumOf(plain), sumOf(other)] : [],
    summaries: plain,
    isCutShort: collectors.some((found) => found.isCutShort),
    hasUnread: false,
    errorsAfter: [],
  };
}

function runnerResultsOf({ runner, endings, packages, found }: Reading): RunnerResults {
  const { names, tests, files } = found;
  const isComplete = (count: number, due = Infinity): boolean => count >= due;
  const ran = tests.filter(({ result }) => result !== 'skipped');
  return {
    runner,
    endings,
    ...(packages && { packages }),
    names: isComplete(names.length, found.namesDue) ? names : undefined,
    tests: isComplete(ran.length, found.testsDue) ? tests : undefined,
    files: isComplete(files.size, found.filesDue) ? [...files] : undefined,
  };
}
