// Git does not check an object's content against its id when it reads one. We do, before that
// content replaces a file of the user's.
import { ReturnslipError } from '../contract/errors.ts';
import { hashOf } from '../text/digest.ts';
import { type ObjectStore, readBlobs } from './objects.ts';

export function hasId(content: Buffer, id: string): boolean {
  return hashOf(id.length === 40 ? 'sha1' : 'sha256', `blob ${content.length}\0`, content) === id;
}

/** Rejects unless every one of the blobs is whole. */
export async function readIntact(store: ObjectStore, ids: string[]): Promise<Map<string, Buffer>> {
  const blobs = await readBlobs(store, ids).catch(() => new Map<string, Buffer>());
  const damaged = ids.find((id) => !blobs.has(id) || !hasId(blobs.get(id)!, id));
  if (damaged === undefined) return blobs;
  throw new ReturnslipError('dispatch', `its copy, ${damaged.slice(0, 10)}, is missing or damaged`);
}
