// Streams the rows of a transcript, which has one JSON object on each line.
import { createReadStream, statSync } from 'node:fs';
import { errnoOf, ReturnslipError } from '../contract/errors.ts';
import { LIMITS } from '../contract/limits.ts';
import { parseJsonObject } from '../text/json.ts';
import { LineSplitter } from '../text/lines.ts';

export interface RowsRead {
  /** False for a file that does not exist. */
  exists: boolean;
  /** How many rows were passed over, as longer than the limit or as no JSON. */
  tooLong: number;
  damaged: number;
}

/** Visits each row from a byte offset on, in one pass. */
export async function readRows<Row extends object>(
  file: string,
  offset: number,
  visit: (row: Partial<Row>) => void,
): Promise<RowsRead> {
  const read = { exists: true, tooLong: 0, damaged: 0 };
  try {
    // A file shorter than the offset was rewritten, and is read whole. A pipe refuses any `start`.
    const start = sizeOf(file) >= offset && offset > 0 ? offset : undefined;
    // An offset may fall inside a row, and the host may be half-way through writing the last.
    let mayBePartial = start !== undefined;
    const rows = new LineSplitter(LIMITS.transcriptRowBytes, (line, bytes) => {
      const isTooLong = bytes > LIMITS.transcriptRowBytes;
      const row = isTooLong ? undefined : parseJsonObject<Row>(line);
      if (row) visit(row);
      else if (isTooLong) read.tooLong++;
      else if (!mayBePartial && line.trim()) read.damaged++;
      mayBePartial = false;
    });
    for await (const chunk of createReadStream(file, { start })) rows.add(chunk as Buffer);
    mayBePartial = true;
    rows.end();
    return read;
  } catch (error) {
    if (errnoOf(error) === 'ENOENT') return { ...read, exists: false };
    if (!errnoOf(error) || error instanceof ReturnslipError) throw error;
    throw new ReturnslipError(
      'input',
      `cannot read the transcript ${file} (${errnoOf(error)}). Check the path.`,
    );
  }
}

/** Refuses a named pipe or a device, which may never end. Allows `/dev/stdin` and a shell's `<(…)`. */
function sizeOf(file: string): number {
  const stat = statSync(file);
  const isInherited = /^\/(?:dev\/stdin|(?:dev|proc\/self)\/fd\/\d+)$/.test(file);
  if (stat.isFile() || stat.isDirectory() || isInherited) return stat.size;
  throw new ReturnslipError('input', `the transcript ${file} is no regular file. Name a file.`);
}
