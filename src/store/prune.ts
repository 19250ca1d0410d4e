// Removes old records, and the file content that only they referred to.
import { mkdirSync, renameSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { DAY_MS, LIMITS } from '../contract/limits.ts';
import type { Repository } from '../git/repository.ts';
import { lookAt } from '../system/files.ts';
import { randomName } from '../system/random-name.ts';
import { sweepScratch } from '../system/scratch.ts';
import { ifStillThere, stateFolder, writeRecord } from './files.ts';
import { filesIn, objectsNamedIn } from './footprint.ts';
import { type Log, readEachLog } from './log.ts';
import { trimShelf } from './shelf.ts';
import { countGrowth, mayBeFull, setGrowth, surplusLogs } from './size-limit.ts';

interface Pruning {
  dispatches: string[];
  objects: number;
  skipped: string[];
}

interface Expiry {
  days: number;
  /** Also the records that `begin` and `restore` made, which otherwise stay until asked. */
  all?: boolean;
}

/** A snapshot writes its objects before the record that refers to them. */
const IN_FLIGHT_MS = 600_000;
/** The state folders whose entries expire by their own age, and belong to no dispatch's record. */
const SHORT_LIVED = ['pending', 'passes', 'awaited', 'unheard'];

export function prune(repository: Repository, { days, all }: Expiry): Pruning {
  const cutOff = Date.now() - days * DAY_MS;
  const { values, skipped } = readEachLog(
    repository,
    // Only a hook leaves a record with no start: that of an agent which it could not grade.
    (log) => ({
      log,
      isByHook: !log.has('start') || log.latest('start')?.host !== undefined,
    }),
    { unstarted: true },
  );
  const [expired, ofHooks]: [Log[], Log[]] = [[], []];
  for (const { log, isByHook } of values) {
    if (log.activeAt <= cutOff && (all || (isByHook && !log.isRunning))) expired.push(log);
    else if (isByHook) ofHooks.push(log);
  }
  const surplus = surplusLogs(repository, ofHooks);
  const removed = [...expired, ...surplus];
  for (const log of removed) removeLog(repository, log);
  for (const file of SHORT_LIVED.flatMap((name) => filesIn(stateFolder(repository, name)))) {
    removeIfOlder(file, Math.min(cutOff, Date.now() - DAY_MS));
  }
  rmSync(stateFolder(repository, 'trash'), { recursive: true, force: true });
  sweepScratch();
  trimShelf();
  // A store that fills in minutes cannot wait for IN_FLIGHT_MS, so content as old as the surplus logs
  // goes now. Content since a running agent's last event stays, as its grade may be about to name it.
  const running = values.filter(({ log }) => log.isRunning).map(({ log }) => log.activeAt);
  const unusedUntil = Math.min(surplus[0]?.activeAt ?? 0, ...running);
  const objects = sweepObjects(repository, Math.max(Date.now() - IN_FLIGHT_MS, unusedUntil));
  return { dispatches: removed.map(({ id }) => id), objects, skipped };
}

/**
 * For a hook that has just added to a log, from a snapshot begun at `since`. It prunes once a day,
 * and when the store may have reached its limits.
 */
export function pruneIfDue(repository: Repository, log: Log, since: number): void {
  const marker = stateFolder(repository, 'last-prune.json');
  const hasDayPassed = Date.now() - (lookAt(marker)?.mtimeMs ?? 0) >= DAY_MS;
  const grownBytes = countGrowth(repository, log, since);
  if (!hasDayPassed && !mayBeFull(repository, grownBytes)) return;
  writeRecord(marker, { version: 1 });
  setGrowth(repository, 0);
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
  let removed = 0;
  for (const file of objects.filter((each) => !referenced.has(each))) {
    const wasRemoved = removeIfOlder(file, olderThan);
    if (wasRemoved) removed++;
  }
  return removed;
}

function removeIfOlder(file: string, time: number): boolean {
  const isOld = (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) < time;
  if (isOld) rmSync(file, { force: true, recursive: true });
  return isOld;
}
