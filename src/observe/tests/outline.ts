// A source file as statements that nest by their indentation.
import { skeletonOf, type Syntax, tokensOf } from '../../text/tokens.ts';

const LONGEST_LINE = 500;
const OPENS = /(?:[{:]|\bdo\b.*)$/;
const CLOSES = /^\s*(?:[)\]}]|\{$|end$)/;

export function depthOf(line: string): number {
  return line.search(/\S/);
}

export class Outline {
  /** The lines that hold code, without their comments or the insides of long strings. */
  readonly lines: string[] = [];
  /** The number that each of `lines` has in the source. */
  readonly #numbers: number[] = [];
  readonly #source: string[];
  readonly #syntax: Syntax;

  constructor(source: string, syntax: Syntax) {
    this.#source = source.split('\n');
    this.#syntax = syntax;
    skeletonOf(source, syntax).forEach((line, number) => {
      if (!line) return;
      this.lines.push(line.slice(0, LONGEST_LINE));
      this.#numbers.push(number);
    });
  }

  /** Whether a line starts by closing a bracket, and so goes on with an earlier statement. */
  continues(at: number): boolean {
    return CLOSES.test(this.lines[at]!);
  }

  /** The line after the statement that starts at a line. */
  endOf(at: number): number {
    const depth = depthOf(this.lines[at]!);
    const belongs = (next: number): boolean => {
      const inner = depthOf(this.lines[next]!);
      return inner > depth || (inner === depth && this.continues(next));
    };
    let end = at + 1;
    while (end < this.lines.length && belongs(end)) end++;
    return end;
  }

  /** The line after the one that opens a statement's body. A table may come before that. */
  endOfHeading(at: number): number {
    const depth = depthOf(this.lines[at]!);
    const block = this.lines.slice(at, this.endOf(at));
    const opening = block.findIndex((line) => depthOf(line) === depth && OPENS.test(line));
    return at + Math.max(0, opening) + 1;
  }

  /** The first of the decorators above a line. One may run over several lines. */
  startOf(at: number, decorator: RegExp): number {
    const depth = depthOf(this.lines[at]!);
    let first = at;
    for (let above = at - 1; above >= 0; above--) {
      const line = this.lines[above]!;
      // The inside or the closing bracket of a decorator's arguments.
      if (depthOf(line) > depth || /^\s*[}\]]*\)\]?$/.test(line)) continue;
      // A decorator that shares its line with a function belongs to that function.
      if (!decorator.test(line) || /(?:\) *\{|[}:])$/.test(line)) break;
      first = above;
    }
    return first;
  }

  /** Whether a line is no statement of its own: it closes one, or is part of a decorator. */
  isOnlyMarks(at: number, decorator: RegExp): boolean {
    if (this.continues(at) || decorator.test(this.lines[at]!)) return true;
    return decorator.test(this.#lineThatHolds(at));
  }

  /** The nearest line above that is indented less. Empty at the top level. */
  #lineThatHolds(at: number): string {
    const depth = depthOf(this.lines[at]!);
    for (let above = at - 1; above >= 0 && depth > 0; above--) {
      if (depthOf(this.lines[above]!) < depth) return this.lines[above]!;
    }
    return '';
  }

  text(from: number, to: number): string {
    return this.#source.slice(this.#numbers[from], this.lineNumber(to)).join('\n');
  }

  tokens(from: number, to: number): string[] {
    return tokensOf(this.text(from, to), this.#syntax);
  }

  /** Counted from zero. Past the last line, it is the length of the source. */
  lineNumber(at: number): number {
    return this.#numbers[at] ?? this.#source.length;
  }

  /** The text of each statement in a range that matches a pattern. */
  statementsIn(from: number, to: number, pattern: RegExp): string[] {
    const found: string[] = [];
    // The first line has the test's name, unless it is the whole test.
    for (let at = to - from > 1 ? from + 1 : from; at < to; at++) {
      // In `if got != 3 { t.Fatal() }`, the condition is what is asserted.
      const guarded = /^\s*if\b.*\{$/.test(this.lines[at]!) ? this.lines[at + 1] : '';
      if (pattern.test(`${this.lines[at]} ${guarded}`)) {
        found.push(this.text(at, Math.min(to, this.endOf(at))));
      }
    }
    return found;
  }
}
