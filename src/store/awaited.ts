// The agents whose end a parent has yet to be told of. bin/idle.cjs looks at these folders too.
import { rmSync } from 'node:fs';
import { errnoOf } from '../contract/errors.ts';
import type { Repository } from '../git/repository.ts';
import { namesIn } from '../system/files.ts';
import { isSafeName, stateFolder, writeRecord } from './files.ts';

export function markAwaited(repository: Repository, parent: string, id: string): void {
  if (isSafeName(parent)) {
    writeRecord(stateFolder(repository, 'awaited', parent, id), { version: 1 });
  }
}

export function awaitedBy(repository: Repository, parent: string): string[] {
  return isSafeName(parent)
    ? namesIn(stateFolder(repository, 'awaited', parent)).filter(isSafeName)
    : [];
}

/** Of several hooks that run at once, it is true for one. */
export function takeAwaited(repository: Repository, parent: string, id: string): boolean {
  try {
    rmSync(stateFolder(repository, 'awaited', parent, id));
    return true;
  } catch (error) {
    if (errnoOf(error) === 'ENOENT') return false;
    throw error;
  }
}
