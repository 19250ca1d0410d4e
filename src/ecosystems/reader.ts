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
  endings?: string[];
  /** Its JUnit file counts otherwise than its summary, and a report quotes the summary. */
  outranksJunit?: boolean;
  /** Matches its first line, or `$ ` and a command that runs nothing else. Its summary ends the run. */
  opens?: RegExp;
  /** Its tests may be other runners, whose output it shows. No other reader gets a line of its run. */
  readsAlone?: boolean;
  /** Called once for standard output and once for standard error, with one collector. */
  read: (found: Collector) => LineReader;
  signs: Signs;
}

/** Lines that tell how a run went even by themselves, as after `| tail -n 3` or `| grep`. */
export interface Signs {
  /** One test or file has failed. A group that matches is the test's name. */
  failedTest: RegExp;
  /** Totals with a failure, and totals with none. The first line may have lost its indentation. */
  red: RegExp;
  green: RegExp;
  /** Those green lines that a red one may follow, as they cover one package or only the passes. */
  ofPart?: RegExp;
  /** A line as common as `OK` counts only under a line with text that matches `above`. */
  bare?: { line: RegExp; above: RegExp };
}

export class Collector {
  readonly names: string[] = [];
  readonly tests: TestOutcome[] = [];
  readonly files = new Set<string>();
  readonly failures: Failure[] = [];
  /** Each summary is read two ways, as a report may or may not count pytest's `xfailed` as skipped. */
  readonly summaries: [plain: Counts, other: Counts][] = [];

  /** Set by the runner's summary. Without one, the lines that matched were another program's. */
  isRecognised = false;
  isCutShort = false;
  lacksTotals = false;
  /** With fewer `names` or `files` than these, the runner left some out, and that list is dropped. */
  namesDue?: number;
  filesDue?: number;
  /** How many tests ran, by the runner's totals. With fewer in `tests`, that list is dropped. */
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

  expectTests(count: number): void {
    this.testsDue = (this.testsDue ?? 0) + count;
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
}

/** The sum of the figures that stand before some words, as in `1 failed, 2 passed`. */
export function figureOf(text: string, ...words: string[]): number {
  const figures = text.matchAll(new RegExp(`(\\d+) (?:${words.join('|')})\\b`, 'g'));
  return [...figures].reduce((sum, [, figure]) => sum + Number(figure), 0);
}

function hasRun({ result }: TestOutcome): boolean {
  return result !== 'skipped';
}

/** The suites above a line, where a runner shows them by indentation alone. */
export class Headings {
  #open: { indent: number; title: string }[] = [];

  add(indent: number, title: string): void {
    this.#open = [...this.#above(indent), { indent, title }];
  }

  titlesAbove(indent: number): string[] {
    this.#open = this.#above(indent);
    return this.#open.map(({ title }) => title);
  }

  #above(indent: number): { indent: number; title: string }[] {
    return this.#open.filter((heading) => heading.indent < indent);
  }
}

export function resultsOf(
  all: [Pick<RunnerResults, 'runner' | 'endings' | 'packages'>, Collector][],
): TestResults | undefined {
  const recognised = all.filter(([, found]) => found.isRecognised);
  if (!recognised.length) return undefined;
  const collectors = recognised.map(([, found]) => found);
  const summaries = collectors.flatMap((found) => found.summaries);
  const hasTotals = collectors.every((found) => found.summaries.length && !found.lacksTotals);
  return {
    runners: recognised.map(
      ([{ runner, endings, packages }, { names, namesDue, files, filesDue, tests, testsDue }]) => ({
        runner,
        endings,
        ...(packages && { packages }),
        names: names.length >= (namesDue ?? Infinity) ? names : undefined,
        tests: tests.filter(hasRun).length >= (testsDue ?? Infinity) ? tests : undefined,
        files: files.size >= (filesDue ?? Infinity) ? [...files] : undefined,
      }),
    ),
    failures: collectors
      .flatMap((found) => found.failures)
      .map((failure) => ({ ...failure, message: shorten(failure.message) })),
    totals: hasTotals ? [0, 1].map((at) => sumOf(summaries.map((each) => each[at]!))) : [],
    summaries: summaries.map(([plain]) => plain),
    isCutShort: collectors.some((found) => found.isCutShort),
    hasUnread: false,
    errorsAfter: [],
  };
}
