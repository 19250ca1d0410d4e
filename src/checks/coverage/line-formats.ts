// lcov, and Go's profiles.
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
/** Some tools print a large count as `1e+06`, and gcov's can overflow to below zero. */
const LCOV_LINE = /^DA:(\d+),(-?\d[\d.e+]*)(?:,|$)/;
const LCOV_FUNCTION = /^(FN|FNDA):(\d+),(?:\d+,)?(.+)/;
const GO_BLOCK = /^(\P{Cc}+):(\d+)\.\d+,(\d+)\.\d+ (\d+) (\d+)$/u;

export function lcovReader(sink: Sink): FormatReader {
  let isInRecord = false;
  let visit: LineVisitor | undefined;
  let functions = new Functions();
  return byRows(
    (row) => {
      if (row.startsWith('DA:')) {
        const [, line, hits] = LCOV_LINE.exec(row) ?? [];
        if (!isInRecord || !(Number(line) <= LAST_LINE)) return false;
        visit?.(Number(line), Number(hits) !== 0 && !functions.isUncalled(Number(line)));
      } else if (visit && isInRecord && row.startsWith('FN')) functions.add(row);
      else if (row.startsWith('SF:')) {
        if (isInRecord) return false;
        isInRecord = true;
        functions = new Functions();
        visit = sink({ name: row.slice('SF:'.length) });
      } else if (row === 'end_of_record') isInRecord = false;
      // node:test prints a function's name as it is, line breaks included.
      else return isInRecord ? !row.includes('\0') : /^(?:[A-Z]+:|#)/.test(row);
      return true;
    },
    () => !isInRecord,
  );
}

/** Defining a function counts as running its first line, which may be all of it. */
class Functions {
  /** Two functions may share a name. Their calls are then given in the same order. */
  readonly #lines = new Map<string, number[]>();
  readonly #isCalled = new Map<number, boolean>();

  add(row: string): void {
    const [, kind, figure, name = ''] = LCOV_FUNCTION.exec(row) ?? [];
    // A callback that was never called stands on a line that did its own work.
    if (!kind || name.includes('anonymous')) return;
    const lines = this.#lines.get(name) ?? [];
    this.#lines.set(name, lines);
    if (kind === 'FN') return void lines.push(Number(figure));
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
