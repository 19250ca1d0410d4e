// The agents whose end a parent has yet to be told of. bin/idle.cjs looks at these folders too.
import type { Repository } from '../git/repository.ts';
import { namesIn } from '../system/files.ts';
import { isSafeName, stateFolder, takeFile, writeRecord } from './files.ts';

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
  return takeFile(stateFolder(repository, 'awaited', parent, id));
}
