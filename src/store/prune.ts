// Removes old records, and the file content that only they referred to.
import { mkdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { errnoOf } from '../contract/errors.ts';
import type { Repository } from '../git/repository.ts';
import { namesIn } from '../system/files.ts';
import { sweepScratch } from '../system/scratch.ts';
import { randomName, stateFolder, writeRecord } from './files.ts';
import { type Log, readEachLog } from './log.ts';

export interface Pruning {
  dispatches: string[];
  objects: number;
  skipped: string[];
}

export interface Expiry {
  days: number;
  /** Also the records that `begin` and `restore` made, which otherwise stay until asked. */
  all?: boolean;
}

const DAY_MS = 86_400_000;
/** A snapshot writes its objects before the record that refers to them. */
const IN_FLIGHT_MS = 600_000;

export function prune(repository: Repository, { days, all }: Expiry): Pruning {
  const cutOff = Date.now() - days * DAY_MS;
  const removeIfExpired = (log: Log): string | [] => {
    // Only a hook leaves a record with no start: that of an agent which it could not grade.
    const isHooks = !log.all('start').length || log.latest('start')?.host;
    const isExpired = log.entries.at(-1)!.at <= cutOff && (all || (isHooks && !log.isRunning));
    if (isExpired) removeLog(repository, log);
    return isExpired ? log.id : [];
  };
  const { values, skipped } = readEachLog(repository, removeIfExpired, { unstarted: true });
  for (const file of ['pending', 'passes'].flatMap((name) =>
    filesIn(stateFolder(repository, name)),
  )) {
    removeIfOlder(file, Math.min(cutOff, Date.now() - DAY_MS));
  }
  for (const folder of ['awaited', 'unheard'].flatMap((name) =>
    filesIn(stateFolder(repository, name)),
  )) {
    removeIfOlder(folder, Math.min(cutOff, Date.now() - DAY_MS));
  }
  rmSync(stateFolder(repository, 'trash'), { recursive: true, force: true });
  sweepScratch();
  return { dispatches: values.flat(), objects: sweepObjects(repository), skipped };
}

/** For the hooks, which have no time to do this on every dispatch. */
export function pruneDaily(repository: Repository, days: number): void {
  const marker = stateFolder(repository, 'last-prune.json');
  if (Date.now() - (statSync(marker, { throwIfNoEntry: false })?.mtimeMs ?? 0) < DAY_MS) return;
  writeRecord(marker, { version: 1 });
  prune(repository, { days });
}

/** Moved away first, so that a kill never leaves half a record. */
export function removeLog(repository: Repository, { folder }: Log): void {
  const trash = stateFolder(repository, 'trash');
  mkdirSync(trash, { recursive: true });
  ifStillThere(() => renameSync(folder, path.join(trash, randomName())));
}

/** Looks for ids in the records' text, so that a damaged or newer one keeps its content too. */
function sweepObjects(repository: Repository): number {
  const folders = [
    ...filesIn(stateFolder(repository, 'dispatches')),
    stateFolder(repository, 'pending'),
  ];
  const referenced = new Set<string>();
  for (const file of folders.flatMap(filesIn)) {
    for (const id of ifStillThere(() => readFileSync(file, 'latin1'))?.match(/[0-9a-f]{40,64}/g) ??
      []) {
      referenced.add(id);
    }
  }
  const objects = filesIn(stateFolder(repository, 'objects')).flatMap(filesIn);
  const unreferenced = objects.filter(
    (file) => !referenced.has(file.split(path.sep).slice(-2).join('')),
  );
  return unreferenced.filter((file) => removeIfOlder(file, Date.now() - IN_FLIGHT_MS)).length;
}

function filesIn(folder: string): string[] {
  return namesIn(folder).map((name) => path.join(folder, name));
}

function removeIfOlder(file: string, time: number): boolean {
  const isOld = (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) < time;
  if (isOld) rmSync(file, { force: true, recursive: true });
  return isOld;
}

/** Another process may be pruning too. */
function ifStillThere<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch (error) {
    if (errnoOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}
