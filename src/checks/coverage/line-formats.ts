// Reads the formats of coverage that have one fact on each row: lcov, and Go's profiles.
import { LineSplitter } from '../../text/lines.ts';
import {
  CUT_OFF,
  type FormatReader,
  LAST_LINE,
  type LineVisitor,
  type Sink,
  UnreadableReport,
} from './sink.ts';

const LONGEST_ROW = 8192;
/**
 * `DA:12,3`: a line and its hits. Some tools print a large count as `1e+06`, and gcov's can
 * overflow to below zero.
 */
const LCOV_LINE = /^DA:(\d+),(-?\d[\d.e+]*)(?:,|$)/;
/** `FN:4,9,total` gives a function's lines, and `FNDA:2,total` its number of calls. */
const LCOV_FUNCTION = /^(FN|FNDA):(\d+),(?:\d+,)?(.+)/;
/** `shop/cart.go:3.20,5.2 2 1`: a file, a block's start and end, its statements, and its hits. */
const GO_BLOCK = /^(\P{Cc}+):(\d+)\.\d+,(\d+)\.\d+ (\d+) (\d+)$/u;

export function lcovReader(sink: Sink): FormatReader {
  let isInRecord = false;
  let visit: LineVisitor | undefined;
  let functions = new FunctionCalls();
  const readRow = (row: string): boolean => {
    if (row.startsWith('SF:')) {
      if (isInRecord) return false;
      isInRecord = true;
      functions = new FunctionCalls();
      visit = sink({ name: row.slice('SF:'.length) });
      return true;
    }
    if (row.startsWith('DA:')) {
      const [, line, hits] = LCOV_LINE.exec(row) ?? [];
      const isSound = isInRecord && Number(line) <= LAST_LINE;
      if (isSound) visit?.(Number(line), Number(hits) !== 0 && !functions.isUncalled(Number(line)));
      return isSound;
    }
    if (row === 'end_of_record') {
      isInRecord = false;
      return true;
    }
    if (!isInRecord) return /^(?:[A-Z]+:|#)/.test(row);
    if (visit && row.startsWith('FN')) {
      functions.add(row);
      return true;
    }
    // Any other text may be part of a function's name, which node:test prints with its line breaks.
    return !row.includes('\0');
  };
  return byRows(readRow, () => !isInRecord);
}

/**
 * Tools count a function's first line as run once it is defined, even if that line is its whole
 * body.
 */
class FunctionCalls {
  /** Two functions may share a name. Their calls are then given in the same order. */
  readonly #lines = new Map<string, number[]>();
  readonly #isCalled = new Map<number, boolean>();

  add(row: string): void {
    const [, kind, figure, name = ''] = LCOV_FUNCTION.exec(row) ?? [];
    // In `items.map((item) => …)` the line has run, even if the callback was never called.
    if (!kind || name.includes('anonymous')) return;
    const lines = this.#lines.get(name) ?? [];
    this.#lines.set(name, lines);
    if (kind === 'FN') {
      lines.push(Number(figure));
      return;
    }
    const line = lines.shift() ?? 0;
    this.#isCalled.set(line, figure !== '0' || this.#isCalled.get(line) === true);
  }

  isUncalled(line: number): boolean {
    return this.#isCalled.get(line) === false;
  }
}

export function goProfileReader(sink: Sink): FormatReader {
  let current: { name: string; visit?: LineVisitor } | undefined;
  return byRows((row) => {
    // Profiles that were joined with `cat` repeat this row.
    if (/^mode: (?:set|count|atomic)$/.test(row)) return true;
    const [, name, from, to, statements, hits] = GO_BLOCK.exec(row) ?? [];
    if (!name || Number(to) > LAST_LINE) return false;
    if (name !== current?.name) current = { name, visit: sink({ name }) };
    if (!current.visit || statements === '0') return true;
    for (let line = Number(from); line <= Number(to); line++) current.visit(line, hits !== '0');
    return true;
  });
}

/** `read` returns false for a row that the format does not have. */
function byRows(read: (row: string) => boolean, isWhole = (): boolean => true): FormatReader {
  let count = 0;
  let isLast = false;
  const rows = new LineSplitter(LONGEST_ROW, (text) => {
    count++;
    const row = text.trim();
    if (!row || read(row)) return;
    throw new UnreadableReport(isLast ? CUT_OFF : `is damaged at its line ${count}`);
  });
  return {
    add: (chunk) => rows.add(chunk),
    end() {
      isLast = true;
      rows.end();
      if (!isWhole()) throw new UnreadableReport(CUT_OFF);
    },
  };
}
