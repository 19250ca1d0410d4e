import { clip } from '../text/safe-text.ts';

/** The line with which a test runner opens a failure, such as `not ok 3` or `--- FAIL: TestCart`. */
const FAILURE = /^\s*(?:not ok\b(?!.*# TODO)|✖|●|FAIL|--- FAIL|E {2,}|thread .* panicked)/;
/** As `error:`, `error[E0425]`, `[ERROR]`, `TypeError: ` and a compiler's `calc.go:4:13: `. */
const ERROR = /\berror\b[:[\] ]|\w(?:Error|Exception)(?: \[\w+\])?: |^\S+\.\w+:\d+:\d+: /i;
/** Lines that explain no failure. */
const BOILERPLATE = [
  // Stack frames in Node itself and in packages.
  /\(?node:[\w/]+:\d+|^[#\s]*at .*node_modules/,
  // The frame of TAP's details, and the fields that every failure has there.
  /^\s*(?:---|\.\.\.|duration_ms: .*|failureType: .*|signal: ~)$/,
  // Blank lines, and Node's version after a crash.
  /^[#\s]*$|^# Node\.js v/,
  // The words of npm and pnpm for any script that fails.
  /\bnpm (?:error|ERR!) (?:code|path|location|workspace|command|Lifecycle|A complete)|ELIFECYCLE/,
];

const LINES_BEFORE = 3;
const LINES_AFTER = 8;
const LAST_LINES = 6;
/** An error this close above a failure is its cause: node:test prints a crash, and then `not ok`. */
const CAUSE_WITHIN = 12;

type Numbered = [at: number, line: string];

/**
 * Keeps the part of a log that explains a failure: the first failing test, the error nearest to it,
 * and the end.
 */
export class LogExcerpt {
  #seen = 0;
  readonly #recent: Numbered[] = [];
  readonly #failure: Numbered[] = [];
  #error: Numbered[] = [];
  #errorAt = -Infinity;

  add(line: string): void {
    if (BOILERPLATE.some((pattern) => pattern.test(line))) return;
    const at = this.#seen++;
    const numbered: Numbered = [at, line];
    const failedAt = this.#failure[0]?.[0];
    const opensFailure = failedAt === undefined && FAILURE.test(line);
    const continuesFailure = failedAt !== undefined && at < failedAt + LINES_AFTER;
    if (opensFailure || continuesFailure) this.#failure.push(numbered);
    if (at < this.#errorAt + LINES_AFTER) this.#error.push(numbered);
    else if (this.#wantsError(at) && ERROR.test(line)) {
      this.#error = [...this.#recent.slice(-LINES_BEFORE), numbered];
      this.#errorAt = at;
    }
    this.#recent.push(numbered);
    if (this.#recent.length > CAUSE_WITHIN + LAST_LINES) this.#recent.shift();
    if (opensFailure) this.#takeCause(at);
  }

  /** The first error is kept, unless it came so long before the failure that it cannot be the cause. */
  #wantsError(at: number): boolean {
    const failedAt = this.#failure[0]?.[0] ?? at;
    return !this.#error.length || (failedAt < at && this.#errorAt < failedAt - CAUSE_WITHIN);
  }

  /**
   * Replaces an error that is far above the failure with one that is just above it, if there is
   * one.
   */
  #takeCause(failedAt: number): void {
    if (this.#errorAt >= failedAt - CAUSE_WITHIN) return;
    const near = this.#recent.slice(-CAUSE_WITHIN);
    const index = near.findIndex(([, line]) => ERROR.test(line));
    if (index < 0) return;
    this.#error = near.slice(Math.max(0, index - LINES_BEFORE));
    this.#errorAt = near[index]![0];
  }

  toString(): string {
    const explaining = [...this.#error, ...this.#failure];
    const end = explaining.length ? this.#recent.slice(-LAST_LINES) : this.#recent;
    const lines: string[] = [];
    let next = 0;
    for (const [number, line] of [...new Map([...explaining, ...end])].sort(([a], [b]) => a - b)) {
      if (number > next) lines.push(`… ${number - next} lines cut`);
      lines.push(clip(line, 160));
      next = number + 1;
    }
    return lines.join('\n');
  }
}
