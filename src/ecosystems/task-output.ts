// Reads the output of one task, or of a command that has no tasks. Every reader sees every line.
import { ECOSYSTEMS } from './index.ts';
import { Collector, type LineReader, type Reader } from './reader.ts';
import { packageStartedBy } from './task-runners.ts';

export type Stream = 'stdout' | 'stderr';

const READERS = ECOSYSTEMS.flatMap(({ readers = [] }) => readers);

/** The summaries of ava, prove, Karma, GoogleTest, XCTest, Cucumber and the like. */
const SOME_SUMMARY = new RegExp(
  [
    String.raw`\b\d+ (?:tests? |specs? )?(?:passed|successful|successes)\b(?!, \d+ total)`,
    String.raw`\b\d+ passing \(|\b\d+ (?:examples|specs|runs|tests)(?: completed)?, \d`,
    String.raw`\b(?:Tests(?: run)?|Passed|Passing|test cases)[:=] *\d|\[ {2}PASSED {2}\]`,
    String.raw`\bExecuted \d+ (?:of \d|tests?)|\bAll tests (?:passed|successful)|\| PASS \d+ \]`,
    String.raw`^ *\d+ pass$|\S (?:#|ℹ) pass \d+$`,
  ].join('|'),
);
/** Runners put what a test prints in a comment, or deep in the margin. */
const SET_APART = /^(?:\s*#| {4}|\t)/;
const SOME_ERROR = /\b(?:errors?|failed|failure)\b/i;
const MOST_ERRORS = 200;
const MOST_PACKAGES = 1000;

export class TaskOutput {
  readonly found = READERS.map((reader): [Reader, Collector] => [reader, new Collector()]);
  /** The packages whose scripts printed here, by name or folder. */
  readonly packages = new Set<string>();
  /** The errors since the last summary. */
  errorsAfter: string[] = [];

  readonly #streams: Partial<Record<Stream, LineReader[]>> = {};
  #running?: { readers: Reader[]; showsSummary: boolean };
  #hasUnread = false;

  /** A runner has started, and has not given its summary, so other lines are its tests' own. */
  get isInRun(): boolean {
    return this.#running !== undefined;
  }

  /** Something that no reader knows printed a summary. */
  get hasUnread(): boolean {
    return this.#hasUnread || this.#running?.showsSummary === true;
  }

  get isRecognised(): boolean {
    return this.found.some(([, found]) => found.isRecognised);
  }

  get isBlank(): boolean {
    return !this.isInRun && this.found.every(([, found]) => found.isBlank);
  }

  get #onlyReader(): Reader | undefined {
    return this.#running?.readers.find(({ readsAlone }) => readsAlone);
  }

  /** Notes a line by which a runner starts, such as its command. */
  open(line: string): void {
    if (this.#onlyReader) return;
    const readers = READERS.filter(({ opens }) => opens?.test(line));
    if (!readers[0] || this.#running?.readers.includes(readers[0])) return;
    this.#hasUnread = this.hasUnread;
    this.#running = { readers, showsSummary: false };
  }

  /** Gives true for a runner's summary. */
  read(line: string, stream: Stream): boolean {
    const readers = (this.#streams[stream] ??= this.found.map(([{ read }, found]) => read(found)));
    let isSummary = false;
    const alone = this.#onlyReader;
    for (const [at, read] of readers.entries()) {
      if (alone && READERS[at] !== alone) continue;
      if (read(line) !== true) continue;
      isSummary = true;
      if (this.#running?.readers.includes(READERS[at]!)) this.#running = undefined;
    }
    if (isSummary) this.errorsAfter = [];
    else this.open(line);
    return isSummary;
  }

  /** For a line that is no summary of a known runner. */
  noteOther(line: string): void {
    const started = packageStartedBy(line);
    if (started && this.packages.size < MOST_PACKAGES) this.packages.add(started);
    if (SOME_SUMMARY.test(line) && !SET_APART.test(line)) {
      if (this.#running) this.#running.showsSummary = true;
      else this.#hasUnread = true;
    } else if (SOME_ERROR.test(line) && this.errorsAfter.length < MOST_ERRORS) {
      this.errorsAfter.push(line);
    }
  }
}
