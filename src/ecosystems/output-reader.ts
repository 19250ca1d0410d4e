// Reads test results from a command's output, as it comes. Every reader sees every line.
import type { TestResults } from '../contract/test-results.ts';
import { ECOSYSTEMS } from './index.ts';
import { Collector, resultsOf } from './reader.ts';

const READERS = ECOSYSTEMS.flatMap(({ readers = [] }) => readers);

/** The summaries of Playwright, ava, RSpec, Maven, GoogleTest and the like. */
const SOME_SUMMARY =
  /^(?!\s*#).*(?:\b\d+ (?:tests? )?passed\b|\b\d+ passing \(|\b\d+ (?:examples|specs|runs|tests), \d|Tests run: \d|\[ {2}PASSED {2}\])|^ *\d+ pass$|^\S+.* (?:#|ℹ) pass \d+$/;

const SOME_ERROR = /\b(?:errors?|failed|failure)\b/i;

export class OutputReader {
  readonly #collectors = READERS.map(() => new Collector());
  readonly #streams = {
    stdout: READERS.map(({ read }, at) => read(this.#collectors[at]!)),
    stderr: READERS.map(({ read }, at) => read(this.#collectors[at]!)),
  };
  #hasUnread = false;
  #errorsAfter: string[] = [];

  add(line: string, stream: 'stdout' | 'stderr'): void {
    let isSummary = false;
    for (const read of this.#streams[stream]) isSummary = read(line) === true || isSummary;
    if (isSummary) this.#errorsAfter = [];
    else if (SOME_SUMMARY.test(line)) this.#hasUnread = true;
    else if (SOME_ERROR.test(line) && this.#errorsAfter.length < 200) this.#errorsAfter.push(line);
  }

  /** Nothing if no runner was recognised. */
  get results(): TestResults | undefined {
    const results = resultsOf(READERS.map((reader, at) => [reader, this.#collectors[at]!]));
    return results && { ...results, hasUnread: this.#hasUnread, errorsAfter: this.#errorsAfter };
  }
}
