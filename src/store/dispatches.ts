// One folder per dispatch. Each event is a file of its own, so writers never wait for each other.
import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import type { Attempt, Dispatch } from '../contract/dispatch.ts';
import { ReturnslipError } from '../contract/errors.ts';
import { isAttempt, isDispatch } from '../contract/record-validators.ts';
import { openObjectStore, type ObjectStore } from '../git/objects.ts';
import type { Repository } from '../git/repository.ts';
import { someOf } from '../text/safe-text.ts';
import { randomName, readRecord, stateFolder, writeRecord } from './files.ts';

const RECORD = 'dispatch.json';

export function keptObjects(repository: Repository): ObjectStore {
  return openObjectStore(repository, stateFolder(repository, 'objects'));
}

export function saveDispatch(repository: Repository, dispatch: Dispatch): void {
  writeRecord(path.join(folderOf(repository, dispatch.id), RECORD), dispatch);
}

/** Finds a dispatch by its id, or by a prefix that only it has. */
export function loadDispatch(repository: Repository, id: string): Dispatch {
  const read = (name: string): Dispatch | undefined =>
    readRecord(path.join(folderOf(repository, name), RECORD), isDispatch);
  const isName = /^[\w-]+$/.test(id);
  const exact = isName ? read(id) : undefined;
  if (exact) return exact;

  const ids = isName ? namesIn(stateFolder(repository, 'dispatches')) : [];
  const matches = ids.filter((name) => name.startsWith(id));
  if (matches.length > 1) {
    throw new ReturnslipError(
      'dispatch',
      `${id} could be dispatch ${someOf(matches)}. Give more of the id.`,
    );
  }
  const found = matches[0] && read(matches[0]);
  if (found) return found;
  throw new ReturnslipError(
    'dispatch',
    `unknown dispatch ${id} in ${repository.root}. Use the id that \`returnslip begin\` printed there.`,
  );
}

export function saveAttempt(repository: Repository, id: string, attempt: Attempt): void {
  const name = `attempt-${attempt.graded_at}-${randomName()}.json`;
  writeRecord(path.join(folderOf(repository, id), name), attempt);
}

export function lastAttempt(repository: Repository, id: string): Attempt | undefined {
  const folder = folderOf(repository, id);
  const name = namesIn(folder).findLast((each) => /^attempt-.*\.json$/.test(each));
  return name === undefined ? undefined : readRecord(path.join(folder, name), isAttempt);
}

function folderOf(repository: Repository, id: string): string {
  return stateFolder(repository, 'dispatches', id);
}

function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).sort() : [];
}
