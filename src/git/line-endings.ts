// Under `text=auto` or `core.autocrlf`, `git add` leaves the CRLFs of a file that was committed
// with them. `hash-object` reads no index and so strips them, which makes every line look changed.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { readAttributes } from './attributes.ts';
import { readBlobs, type ObjectStore } from './objects.ts';

export interface TrackedFile {
  name: string;
  stagedId: string;
}

/** The files whose CRLFs `git add` would keep, and that therefore have to be hashed as they are. */
export async function keepingCrlf(
  store: ObjectStore,
  root: string,
  files: TrackedFile[],
): Promise<string[]> {
  const onDisk = files.filter(({ name }) => hasCrlf(path.join(root, name)));
  const blobs = await readBlobs(
    store,
    onDisk.map(({ stagedId }) => stagedId),
  );
  const names = onDisk.flatMap(({ name, stagedId }) =>
    blobs.get(stagedId)?.includes('\r\n') ? name : [],
  );
  const attributes = await readAttributes(root, names, ['text', 'eol', 'filter']);
  return names.filter((_, at) => {
    const [text, eol, filter] = attributes[at]!;
    const isAutomatic = text === 'auto' || (text === 'unspecified' && eol === 'unspecified');
    return isAutomatic && filter === 'unspecified';
  });
}

function hasCrlf(file: string): boolean {
  try {
    return readFileSync(file).includes('\r\n');
  } catch {
    // The file has just been removed. Hashing it fails too, and the snapshot starts again.
    return false;
  }
}
