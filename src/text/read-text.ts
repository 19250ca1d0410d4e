import { closeSync, openSync, readSync } from 'node:fs';
import { ReturnslipError, errnoOf, messageOf } from '../contract/errors.ts';
import { LIMITS } from '../contract/limits.ts';

export const INPUT_LIMIT = `${LIMITS.inputBytes / 1024} KiB`;

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file. Check the path',
  EISDIR: 'it is a folder. Name a file',
  EACCES: 'permission is denied. Make it readable',
};

/** Reads a file that a user named. `what` names it in errors, as "the brief". */
export function readTextFile(file: string, what: string): string {
  const buffer = Buffer.allocUnsafe(LIMITS.inputBytes + 1);
  let length = 0;
  try {
    // Read in steps rather than by size: the file may be a pipe, as with `<(…)`.
    const descriptor = openSync(file, 'r');
    try {
      for (let step = 1; step > 0 && length < buffer.length; length += step) {
        step = readSync(descriptor, buffer, length, buffer.length - length, null);
      }
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    const cause = CAUSES[errnoOf(error) ?? ''] ?? messageOf(error);
    throw new ReturnslipError('input', `cannot read ${what} ${file}: ${cause}.`);
  }
  return decode(buffer.subarray(0, length), `${what} ${file}`);
}

export async function readTextStream(stream: AsyncIterable<Buffer>, what: string): Promise<string> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > LIMITS.inputBytes) break;
  }
  return decode(Buffer.concat(chunks), what);
}

export function refuseOversize(bytes: number, what: string): void {
  if (bytes <= LIMITS.inputBytes) return;
  throw new ReturnslipError(
    'limit',
    `${what} is over the size limit of ${INPUT_LIMIT}. Shorten it.`,
  );
}

/** Undoes what editors do: a byte-order mark, other line endings, and spaces before them. */
export function normaliseText(text: string): string {
  const lines = text.replace(/^\uFEFF/, '').split(/\r\n?|\n/);
  return lines.map((line) => line.trimEnd()).join('\n');
}

function decode(bytes: Buffer, what: string): string {
  refuseOversize(bytes.length, what);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new ReturnslipError('input', `${what} is not UTF-8 text. Save it as UTF-8.`);
  }
}
