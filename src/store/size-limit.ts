// Keeps the hooks' records within the store's limits. Measuring the whole store is slow, so each hook
// adds the bytes that it wrote to a counter. A pruning frees a quarter of the limit, and resets it.
import { LIMITS } from '../contract/limits.ts';
import { isLoss } from '../contract/losses.ts';
import type { Repository } from '../git/repository.ts';
import { readJsonFile } from '../text/json.ts';
import { stateFolder, writeRecord } from './files.ts';
import { objectsNamedIn, bytesOnDisk } from './footprint.ts';
import { dispatchIds, isTurnId, type Log } from './log.ts';

interface Growth {
  version: 1;
  bytes: number;
}

/** The share of each limit that a pruning leaves in use. */
const FILLED = 3 / 4;
/** How many older turns are kept because only their records can bring lost work back. */
const SPARED_LOSSES = 25;
/** The kernel's clock for file times lags behind ours. */
const CLOCK_LAG_MS = 20;

const growthFile = (repository: Repository): string => stateFolder(repository, 'growth.json');

/** Adds a log's newest event to the counter, with the content stored for it since a time. */
export function countGrowth(repository: Repository, log: Log, since: number): number {
  const record = log.entries.slice(-1).map(({ file }) => file);
  const files = [...record, ...objectsNamedIn(repository, record)];
  const earlier = Number(readJsonFile<Growth>(growthFile(repository))?.bytes) || 0;
  const bytes = earlier + bytesOnDisk(files, since - CLOCK_LAG_MS);
  setGrowth(repository, bytes);
  return bytes;
}

export function setGrowth(repository: Repository, bytes: number): void {
  const growth: Growth = { version: 1, bytes };
  writeRecord(growthFile(repository), growth);
}

export function mayBeFull(repository: Repository, grownBytes: number): boolean {
  const turns = dispatchIds(repository).filter(isTurnId).length;
  // Only half of the freed room may be used, since a pruning spares the most recent content.
  return turns > LIMITS.keptTurns || grownBytes > (LIMITS.storeBytes * (1 - FILLED)) / 2;
}

/** The older logs that have to go for the store to be within its limits, newest first. */
export function surplusLogs(repository: Repository, logs: Log[]): Log[] {
  const surplus: Log[] = [];
  const counted = new Set<string>();
  let [bytes, turns, spared] = [0, 0, 0];
  for (const log of logs.toSorted((a, b) => b.activeAt - a.activeAt)) {
    const isTurn = isTurnId(log.id);
    if (isTurn) turns++;
    if (isTurn && turns > LIMITS.keptTurns * FILLED && !log.isRunning) {
      if (spared === SPARED_LOSSES || !holdsLostWork(log)) {
        surplus.push(log);
        continue;
      }
      spared++;
    }
    const records = log.entries.map(({ file }) => file);
    const objects = objectsNamedIn(repository, records).filter((file) => !counted.has(file));
    for (const file of objects) counted.add(file);
    bytes += bytesOnDisk([log.folder, ...records, ...objects]);
    // The person may be about to restore from the last turn, and a parent to resume an agent.
    const isInUse = log.isRunning || (isTurn ? turns <= 2 : log.isRecent);
    if (bytes > LIMITS.storeBytes * FILLED && !isInUse) surplus.push(log);
  }
  return surplus;
}

function holdsLostWork(log: Log): boolean {
  try {
    const findings = log.latest('attempt')?.grade.findings ?? [];
    return !log.isDismissed && findings.some((finding) => isLoss(finding) && finding.undo);
  } catch {
    // A damaged record brings nothing back.
    return false;
  }
}
