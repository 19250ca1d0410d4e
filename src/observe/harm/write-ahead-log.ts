// SQLite's log of recent writes. While an application runs, most rows may be only there.
import type { OpenFile } from '../../system/files.ts';

/** What the log's name adds to its database's. */
export const WRITE_AHEAD_LOG = '-wal';

const LOG_HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;
/** SQLite empties the log into the database at about a thousand frames. */
const MOST_FRAMES = 20_000;

interface Logged {
  /** The database's size as of the last commit. */
  pageCount: number;
  /** Where the log has the latest version of a page. Pages count from 0. */
  offsets: Map<number, number>;
}

/** Undefined if the log holds no commit. */
export function committedIn({ size, read }: OpenFile, pageSize: number): Logged | undefined {
  const salts = read(16, 8);
  const frameBytes = FRAME_HEADER_BYTES + pageSize;
  const end = Math.min(size, LOG_HEADER_BYTES + MOST_FRAMES * frameBytes);
  const offsets = new Map<number, number>();
  const uncommitted: [page: number, offset: number][] = [];
  let pageCount = 0;
  for (let at = LOG_HEADER_BYTES; at + frameBytes <= end; at += frameBytes) {
    const header = read(at, FRAME_HEADER_BYTES);
    // A log is written over from its start, and frames from before then have other salts.
    if (!header.subarray(8, 16).equals(salts)) break;
    uncommitted.push([header.readUInt32BE(0) - 1, at + FRAME_HEADER_BYTES]);
    // Only the last frame of a commit gives the database's size.
    const pagesAfterCommit = header.readUInt32BE(4);
    if (!pagesAfterCommit) continue;
    pageCount = pagesAfterCommit;
    for (const [page, offset] of uncommitted.splice(0)) offsets.set(page, offset);
  }
  return pageCount ? { pageCount, offsets } : undefined;
}
