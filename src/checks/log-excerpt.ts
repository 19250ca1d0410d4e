import { clip } from '../text/safe-text.ts';

const FAILURE = /^\s*(?:not ok\b(?!.*# TODO)|✖|●|FAIL|--- FAIL|E {2,}|thread .* panicked)/;
/** As `error:`, `error[E0425]`, `[ERROR]`, `TypeError: ` and a compiler's `calc.go:4:13: `. */
const ERROR = /\berror\b[:[\] ]|\w(?:Error|Exception)(?: \[\w+\])?: |^\S+\.\w+:\d+:\d+: /i;
/** Frames of other people's code, timings, and what a package manager says of any failure. */
const BOILERPLATE =
  /\(?node:[\w/]+:\d+|^[#\s]*at .*node_modules|^\s*(?:---|\.\.\.|duration_ms: .*|failureType: .*|signal: ~)$|^[#\s]*$|\bnpm (?:error|ERR!) (?:code|path|location|workspace|command|Lifecycle|A complete)|ELIFECYCLE|^# Node\.js v/;

const LINES_BEFORE = 3;
const LINES_AFTER = 8;
const LAST_LINES = 6;
/** An error this close above a failure is its cause, as node:test prints a file's crash. */
const CAUSE_WITHIN = 12;

type Numbered = [number, string];

/** Keeps the part of a log that explains a failure: its first sign, the error nearest to it, and the end. */
export class LogExcerpt {
  #seen = 0;
  readonly #recent: Numbered[] = [];
  readonly #failure: Numbered[] = [];
  #error: Numbered[] = [];
  #errorAt = -Infinity;

  add(line: string): void {
    if (BOILERPLATE.test(line)) return;
    const at = this.#seen++;
    const numbered: Numbered = [at, line];
    const failedAt = this.#failure[0]?.[0];
    if (failedAt === undefined ? FAILURE.test(line) : at < failedAt + LINES_AFTER) {
      this.#failure.push(numbered);
    }
    if (at < this.#errorAt + LINES_AFTER) this.#error.push(numbered);
    else if (this.#wantsError(at) && ERROR.test(line)) {
      this.#error = [...this.#recent.slice(-LINES_BEFORE), numbered];
      this.#errorAt = at;
    }
    this.#recent.push(numbered);
    if (this.#recent.length > CAUSE_WITHIN + LAST_LINES) this.#recent.shift();
    if (failedAt === undefined && this.#failure.length) this.#takeCause(at);
  }

  /** The first error stands, unless a failure has come long after it. */
  #wantsError(at: number): boolean {
    const failedAt = this.#failure[0]?.[0] ?? at;
    return !this.#error.length || (failedAt < at && this.#errorAt < failedAt - CAUSE_WITHIN);
  }

  #takeCause(failedAt: number): void {
    if (this.#errorAt >= failedAt - CAUSE_WITHIN) return;
    const near = this.#recent.slice(-CAUSE_WITHIN);
    const index = near.findIndex(([, line]) => ERROR.test(line));
    if (index < 0) return;
    this.#error = near.slice(Math.max(0, index - LINES_BEFORE));
    this.#errorAt = near[index]![0];
  }

  toString(): string {
    const telling = [...this.#error, ...this.#failure];
    const end = telling.length ? this.#recent.slice(-LAST_LINES) : this.#recent;
    const lines: string[] = [];
    let next = 0;
    for (const [number, line] of [...new Map([...telling, ...end])].sort(([a], [b]) => a - b)) {
      if (number > next) lines.push(`… ${number - next} lines cut`);
      lines.push(clip(line, 160));
      next = number + 1;
    }
    return lines.join('\n');
  }
}
