import path from 'node:path';
import { LIMITS } from '../contract/limits.ts';
import type { Change } from '../git/changes.ts';
import { readBlobs } from '../git/objects.ts';
import { readInto } from '../system/files.ts';
import type { Comparison } from './comparison.ts';

/** Files on disk share one buffer, so each content is gone once the next is asked for. */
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
