// Streams one report through the reader that its first bytes call for.
import { open, stat } from 'node:fs/promises';
import { LIMITS } from '../../contract/limits.ts';
import { goProfileReader, lcovReader } from './line-formats.ts';
import { type FormatReader, type Sink, UNKNOWN_FORMAT, UnreadableReport } from './sink.ts';

const CHUNK_BYTES = 64 * 1024;

export async function readReport(file: string, sink: Sink, signal?: AbortSignal): Promise<void> {
  const stats = await stat(file);
  if (!stats.isFile()) throw new UnreadableReport('is not a file');
  if (stats.size > LIMITS.coverageBytes) {
    throw new UnreadableReport(`is over ${LIMITS.coverageBytes / 2 ** 20} MiB`);
  }
  const handle = await open(file);
  let reader: FormatReader | undefined;
  const chunks = handle.createReadStream({ highWaterMark: CHUNK_BYTES }) as AsyncIterable<Buffer>;
  for await (const chunk of chunks) {
    if (signal?.aborted) throw new UnreadableReport('could not be read in the time that was left');
    reader ??= await readerFor(chunk.toString().trimStart(), sink);
    reader.add(chunk);
  }
  reader?.end();
}

async function readerFor(start: string, sink: Sink): Promise<FormatReader> {
  if (start.startsWith('mode: ')) return goProfileReader(sink);
  if (/^(?:#.*\s+)*(?:TN|SF):/.test(start) || !start) return lcovReader(sink);
  if (start.startsWith('<')) return (await import('./xml-formats.ts')).xmlReader(sink);
  throw new UnreadableReport(UNKNOWN_FORMAT);
}
