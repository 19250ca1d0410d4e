// Which kept objects a record refers to, and how much room both take.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Repository } from '../git/repository.ts';
import { lookAt, namesIn } from '../system/files.ts';
import { ifStillThere, stateFolder } from './files.ts';

const BLOCK_BYTES = 4096;
const OBJECT_ID = /[0-9a-f]{40,64}/g;

export function filesIn(folder: string): string[] {
  return namesIn(folder).map((name) => path.join(folder, name));
}

/** Looks for ids in the records' text, so that a damaged or newer one keeps its content too. */
export function objectsNamedIn(repository: Repository, records: string[]): string[] {
  const ids = new Set(
    records.flatMap(
      (file) => ifStillThere(() => readFileSync(file, 'latin1'))?.match(OBJECT_ID) ?? [],
    ),
  );
  const folder = stateFolder(repository, 'objects');
  return [...ids].map((id) => [folder, id.slice(0, 2), id.slice(2)].join(path.sep));
}

/** Rounds up to whole blocks, as most files are far smaller. Skips files made before `madeSince`. */
export function bytesOnDisk(files: string[], madeSince = 0): number {
  return files.reduce((bytes, file) => {
    const stat = lookAt(file);
    // The birth time comes first, as git touches an existing object when it is stored again.
    const isCounted = stat && (stat.birthtimeMs || stat.mtimeMs) >= madeSince;
    return isCounted ? bytes + Math.ceil(stat.size / BLOCK_BYTES) * BLOCK_BYTES : bytes;
  }, 0);
}
