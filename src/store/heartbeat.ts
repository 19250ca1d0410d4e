// When a hook last did any work here, for `returnslip doctor`.
import { statSync } from 'node:fs';
import type { Repository } from '../git/repository.ts';
import { stateFolder, writeRecord } from './files.ts';

export function recordHeartbeat(repository: Repository): void {
  writeRecord(stateFolder(repository, 'last-hook.json'), { version: 1 });
}

export function lastHeartbeat(repository: Repository): Date | undefined {
  return statSync(stateFolder(repository, 'last-hook.json'), { throwIfNoEntry: false })?.mtime;
}
