// Tells a SQLite database that was worked on from a new one under the same name.
// The layout is that of https://www.sqlite.org/fileformat2.html.
import type { DatabaseMarks } from '../../contract/snapshot.ts';
import { type OpenFile, withOpenFile } from '../../system/files.ts';
import { hashOf } from '../../text/digest.ts';
import { committedIn, WRITE_AHEAD_LOG } from './write-ahead-log.ts';

const MAGIC = 'SQLite format 3\0';
const TABLE_LEAF = 0x0d;
const SAMPLED_PAGES = 64;
const SAMPLED_ROWS_IN_PAGE = 4;
/** A row is known by this many of its first bytes. */
const ROW_BYTES = 96;
/** Of a larger file, only this much is searched. */
const SEARCHED_BYTES = 256 * 1024 * 1024;

interface Database {
  writes: number;
  usedBytes: number;
  pageCount: number;
  pageSize: number;
  rowsOn: (page: number) => Buffer[];
}

/** Samples a database's rows, to know it again later. Undefined for any other kind of file. */
export function markDatabase(file: string): DatabaseMarks | undefined {
  return withDatabase(file, ({ writes, usedBytes, pageCount, rowsOn }) => {
    const pages = spread(pageCount, SAMPLED_PAGES).map(rowsOn);
    const rows = pages.flatMap((all) =>
      spread(all.length, SAMPLED_ROWS_IN_PAGE).map((at) => all[at]!),
    );
    return { writes, used_bytes: usedBytes, rows: [...new Set(rows.map(markOf))] };
  });
}

export function useOf(file: string): Pick<Database, 'writes' | 'usedBytes'> | undefined {
  return withDatabase(file, ({ writes, usedBytes }) => ({ writes, usedBytes }));
}

/** The share of the sampled rows that a file still holds. */
export function shareOfRows(file: string, { rows }: DatabaseMarks): number {
  if (!rows.length) return 1;
  const missing = new Set(rows);
  withDatabase(file, ({ pageCount, pageSize, rowsOn }) => {
    const end = Math.min(pageCount, SEARCHED_BYTES / pageSize);
    for (let page = 0; page < end && missing.size; page++) {
      for (const row of rowsOn(page)) missing.delete(markOf(row));
    }
  });
  return 1 - missing.size / rows.length;
}

function withDatabase<Result>(file: string, use: (db: Database) => Result): Result | undefined {
  return withOpenFile(file, (main) => {
    if (main?.read(0, MAGIC.length).toString('latin1') !== MAGIC) return undefined;
    return withOpenFile(file + WRITE_AHEAD_LOG, (log) => use(databaseIn(main, log)));
  });
}

function databaseIn(main: OpenFile, log?: OpenFile): Database {
  // The largest size does not fit in two bytes, and is written as 1.
  const writtenSize = main.read(16, 2).readUInt16BE();
  const pageSize = writtenSize < 512 ? 65_536 : writtenSize;
  const logged = log && committedIn(log, pageSize);
  const readPage = (page: number): Buffer => {
    const offset = logged?.offsets.get(page);
    return log && offset ? log.read(offset, pageSize) : main.read(page * pageSize, pageSize);
  };
  const header = readPage(0);
  const pageCount = logged?.pageCount ?? Math.floor(main.size / pageSize);
  const freePages = header.readUInt32BE(36);
  return {
    // The change counter and the schema cookie. Neither ever goes down, even in a `VACUUM`.
    writes: header.readUInt32BE(24) + header.readUInt32BE(40),
    usedBytes: Math.max(pageCount - freePages, 1) * pageSize,
    pageCount,
    pageSize,
    rowsOn: (page) => rowsIn(readPage(page)),
  };
}

/** The rows that describe tables are left out: a migration writes those again. */
function rowsIn(page: Buffer): Buffer[] {
  if (page[0] !== TABLE_LEAF) return [];
  // A leaf's header has 8 bytes, and is followed by a 2-byte offset for each cell. A cell has the
  // row's length, its id, and then the row.
  const count = Math.min(page.readUInt16BE(3), (page.length - 8) / 2);
  return Array.from({ length: count }, (_, cell) => {
    const length = varintAt(page, page.readUInt16BE(8 + 2 * cell));
    const start = varintAt(page, length.end).end;
    return page.subarray(start, start + length.value);
  })
    .filter((row) => !row.includes('CREATE ') && !row.includes('sqlite_autoindex'))
    .map((row) => row.subarray(0, ROW_BYTES));
}

function varintAt(bytes: Buffer, start: number): { value: number; end: number } {
  let value = 0;
  for (let at = start; ; at++) {
    const byte = bytes[at] ?? 0;
    value = value * 128 + (byte & 0x7f);
    if (byte < 0x80 || at === start + 8) return { value, end: at + 1 };
  }
}

function markOf(row: Buffer): string {
  return hashOf('sha1', row).slice(0, 8);
}

/** At most `most` indexes, evenly spaced. */
function spread(count: number, most: number): number[] {
  const length = Math.min(count, most);
  return Array.from({ length }, (_, at) => Math.floor((at * count) / length));
}
