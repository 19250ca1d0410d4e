import path from 'node:path';
import { LIMITS } from '../contract/limits.ts';
import type { Change } from '../git/changes.ts';
import { readBlobs } from '../git/objects.ts';
import { readInto } from '../system/files.ts';
import type { Comparison } from './comparison.ts';

/** A larger file was not written by hand or by a model, so its lines are not studied. */
export const HANDWRITTEN_BYTES = 1024 * 1024;

/** Reads the new content of changed files. Each read from disk overwrites the last one's buffer. */
export async function contentReader(
  { subject, store, root }: Comparison,
  files: Change[],
): Promise<(file: Change) => Buffer | undefined> {
  if (!subject.isOnDisk) {
    const blobs = await readBlobs(
      store,
      files.map(({ after }) => after!.oid),
    );
    return ({ after }) => blobs.get(after!.oid);
  }
  const buffer = Buffer.allocUnsafe(LIMITS.keptFileBytes);
  return (file) => readInto(buffer, path.join(root, file.path));
}
