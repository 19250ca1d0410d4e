// Reads the output of one task, or of a command that has no tasks. Every reader sees every line.
import { READERS } from './index.ts';
import { Collector, type LineReader, type Reader, type Reading } from './reader.ts';
import { packageStartedBy } from './task-runners.ts';

export type Stream = 'stdout' | 'stderr';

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
/** Runners show a test's own output as a comment, or deeply indented. */
const PRINTED_BY_TEST = /^(?:\s*#| {4}|\t)/;
const SOME_ERROR = /\b(?:errors?|failed|failure)\b/i;
const MOST_ERRORS = 200;
const MOST_PACKAGES = 1000;

export class TaskOutput {
  /** The packages whose scripts printed here, by name or folder. */
  readonly packages = new Set<string>();
  /** The errors since the last summary. */
  errorsAfter: string[] = [];

  readonly #collectors = READERS.map((reader) => ({ reader, found: new Collector() }));
  readonly #streams: Partial<Record<Stream, { reader: Reader; read: LineReader }[]>> = {};
  /** The readers whose runner has started, and whether an unknown summary has been seen since. */
  #running?: { readers: Reader[]; showsSummary: boolean };
  #hasUnread = false;

  get readings(): Reading[] {
    const packages = this.packages.size ? [...this.packages] : undefined;
    return this.#collectors.map(({ reader: { runner, endings }, found }) => ({
      runner,
      endings,
      packages,
      found,
    }));
  }

  /** A runner has started, and has not given its summary, so other lines are its tests' own. */
  get isInRun(): boolean {
    return this.#running !== undefined;
  }

  /** Something that no reader knows printed a summary. */
  get hasUnread(): boolean {
    return this.#hasUnread || this.#running?.showsSummary === true;
  }

  get isRecognised(): boolean {
    return this.#collectors.some(({ found }) => found.isRecognised);
  }

  get isBlank(): boolean {
    return !this.isInRun && this.#collectors.every(({ found }) => found.isBlank);
  }

  get #onlyReader(): Reader | undefined {
    return this.#running?.readers.find(({ readsAlone }) => readsAlone);
  }

  /** Notes a line by which a runner starts, such as its command. */
  open(line: string): void {
    if (this.#onlyReader) return;
    const readers = READERS.filter(({ opens }) => opens?.test(line));
    if (!readers[0] || this.#running?.readers.includes(readers[0])) return;
    // The earlier run never gave its own summary, so an unknown one in it was not a test's output.
    if (this.#running?.showsSummary) this.#hasUnread = true;
    this.#running = { readers, showsSummary: false };
  }

  /** Gives true for a runner's summary. */
  read(line: string, stream: Stream): boolean {
    this.#streams[stream] ??= this.#collectors.map(({ reader, found }) => ({
      reader,
      read: reader.read(found),
    }));
    let isSummary = false;
    const only = this.#onlyReader;
    for (const { reader, read } of this.#streams[stream]) {
      if (only && reader !== only) continue;
      const isOwnSummary = read(line) === true;
      if (isOwnSummary && this.#running?.readers.includes(reader)) this.#running = undefined;
      isSummary ||= isOwnSummary;
    }
    if (isSummary) this.errorsAfter = [];
    else this.open(line);
    return isSummary;
  }

  /** For a line that is no summary of a known runner. */
  noteOther(line: string): void {
    const started = packageStartedBy(line);
    if (started && this.packages.size < MOST_PACKAGES) this.packages.add(started);
    if (SOME_SUMMARY.test(line) && !PRINTED_BY_TEST.test(line)) {
      if (this.#running) this.#running.showsSummary = true;
      else this.#hasUnread = true;
    } else if (SOME_ERROR.test(line) && this.errorsAfter.length < MOST_ERRORS) {
      this.errorsAfter.push(line);
    }
  }
}
