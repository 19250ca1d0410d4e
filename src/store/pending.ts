// Terms wait here, under the id of the Agent call, until the agent that it started is known.
import type { Terms } from '../contract/dispatch.ts';
import { isTerms } from '../contract/record-validators.ts';
import type { Repository } from '../git/repository.ts';
import { isSafeName, readRecord, stateFolder, writeRecord } from './files.ts';

export function savePending(repository: Repository, toolUseId: string, terms: Terms): void {
  if (isSafeName(toolUseId)) {
    writeRecord(stateFolder(repository, 'pending', `${toolUseId}.json`), terms);
  }
}

export function loadPending(repository: Repository, toolUseId: string): Terms | undefined {
  if (!isSafeName(toolUseId)) return undefined;
  return readRecord(stateFolder(repository, 'pending', `${toolUseId}.json`), isTerms);
}
