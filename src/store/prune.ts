// Removes old records, and the file content that only they referred to.
import { mkdirSync, renameSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { LIMITS } from '../contract/limits.ts';
import type { Repository } from '../git/repository.ts';
import { lookAt } from '../system/files.ts';
import { sweepScratch } from '../system/scratch.ts';
import { beyondBound, isOverBound, noteGrowth } from './bound.ts';
import { ifStillThere, randomName, stateFolder, writeRecord } from './files.ts';
import { filesIn, objectsNamedIn } from './kept.ts';
import { type Log, readEachLog } from './log.ts';
import { trimShelf } from './shelf.ts';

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
  const { values, skipped } = readEachLog(
    repository,
    // Only a hook leaves a record with no start: that of an agent which it could not grade.
    (log) => ({
      log,
      isHooks: !log.all('start').length || log.latest('start')?.host !== undefined,
    }),
    { unstarted: true },
  );
  const [expired, ofHooks]: [Log[], Log[]] = [[], []];
  for (const { log, isHooks } of values) {
    if (log.activeAt <= cutOff && (all || (isHooks && !log.isRunning))) expired.push(log);
    else if (isHooks) ofHooks.push(log);
  }
  const surplus = beyondBound(repository, ofHooks);
  const removed = [...expired, ...surplus];
  for (const log of removed) removeLog(repository, log);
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
  trimShelf();
  // Where the store fills in minutes, content that no newer record has used cannot wait. But a
  // running agent may be in a long grade, whose snapshot no record names yet.
  const running = values.filter(({ log }) => log.isRunning).map(({ log }) => log.activeAt);
  const unusedUntil = Math.min(surplus[0]?.activeAt ?? 0, ...running);
  const objects = sweepObjects(repository, Math.max(Date.now() - IN_FLIGHT_MS, unusedUntil));
  return { dispatches: removed.map(({ id }) => id), objects, skipped };
}

/**
 * For a hook that has just added to a log, from a snapshot begun at `since`. It prunes once a day,
 * and when the store may have reached its bound.
 */
export function pruneIfDue(repository: Repository, log: Log, since: number): void {
  const marker = stateFolder(repository, 'last-prune.json');
  const isDay = Date.now() - (lookAt(marker)?.mtimeMs ?? 0) >= DAY_MS;
  if (!isOverBound(repository, log, since) && !isDay) return;
  writeRecord(marker, { version: 1 });
  noteGrowth(repository, 0);
  prune(repository, { days: log.latest('start')?.config?.expire_days ?? LIMITS.expireDays });
}

/** Moved away first, so that a kill never leaves half a record. */
export function removeLog(repository: Repository, { folder }: Log): void {
  const trash = stateFolder(repository, 'trash');
  mkdirSync(trash, { recursive: true });
  const moved = path.join(trash, randomName());
  ifStillThere(() => renameSync(folder, moved));
  rmSync(moved, { recursive: true, force: true });
}

function sweepObjects(repository: Repository, olderThan: number): number {
  const folders = [
    ...filesIn(stateFolder(repository, 'dispatches')),
    stateFolder(repository, 'pending'),
  ];
  const referenced = new Set(objectsNamedIn(repository, folders.flatMap(filesIn)));
  const objects = filesIn(stateFolder(repository, 'objects')).flatMap(filesIn);
  return objects.filter((file) => !referenced.has(file) && removeIfOlder(file, olderThan)).length;
}

function removeIfOlder(file: string, time: number): boolean {
  const isOld = (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) < time;
  if (isOld) rmSync(file, { force: true, recursive: true });
  return isOld;
}
