// When a host's hook last did any work here, for `returnslip doctor`.
import { statSync } from 'node:fs';
import type { Host } from '../contract/host.ts';
import type { Repository } from '../git/repository.ts';
import { stateFolder, writeRecord } from './files.ts';

function fileOf(repository: Repository, host: Host): string {
  return stateFolder(repository, host.setup.heartbeatFile);
}

export function recordHeartbeat(repository: Repository, host: Host): void {
  writeRecord(fileOf(repository, host), { version: 1 });
}

export function lastHeartbeat(repository: Repository, host: Host): Date | undefined {
  return statSync(fileOf(repository, host), { throwIfNoEntry: false })?.mtime;
}
