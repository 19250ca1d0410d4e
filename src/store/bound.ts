// Keeps what the hooks store within its limits. Measuring it all is slow, so each hook only adds
// up what it wrote, and the store is cut back far enough to have room until the next time.
import { LIMITS } from '../contract/limits.ts';
import { isLoss } from '../contract/losses.ts';
import type { Repository } from '../git/repository.ts';
import { readJsonFile } from '../text/json.ts';
import { stateFolder, writeRecord } from './files.ts';
import { objectsNamedIn, roomOf } from './kept.ts';
import { dispatchIds, isTurnId, type Log } from './log.ts';

interface Growth {
  version: 1;
  bytes: number;
}

/** The share of each limit that a pruning leaves in use. */
const FILLED = 3 / 4;
/** So many older turns stay for the lost work that only their records can bring back. */
const SPARED_LOSSES = 25;
/** The kernel's clock for file times lags behind ours. */
const CLOCK_LAG_MS = 20;

const growthFile = (repository: Repository): string => stateFolder(repository, 'growth.json');

/** Counts a log's newest event, with the content that was kept for it since a time. */
export function isOverBound(repository: Repository, log: Log, since: number): boolean {
  const record = log.entries.slice(-1).map(({ file }) => file);
  const added = roomOf([...record, ...objectsNamedIn(repository, record)], since - CLOCK_LAG_MS);
  const bytes = added + (Number(readJsonFile<Growth>(growthFile(repository))?.bytes) || 0);
  noteGrowth(repository, bytes);
  const turns = dispatchIds(repository).filter(isTurnId).length;
  // Half of the free room, since a pruning spares what was written just before it.
  return turns > LIMITS.keptTurns || bytes > (LIMITS.storeBytes * (1 - FILLED)) / 2;
}

export function noteGrowth(repository: Repository, bytes: number): void {
  const growth: Growth = { version: 1, bytes };
  writeRecord(growthFile(repository), growth);
}

/** Of the logs that hooks made, the oldest, for which there is no room. */
export function beyondBound(repository: Repository, logs: Log[]): Log[] {
  const counted = new Set<string>();
  let [bytes, turns, spared] = [0, 0, 0];
  return logs
    .toSorted((a, b) => b.activeAt - a.activeAt)
    .filter((log) => {
      const isTurn = isTurnId(log.id);
      if (isTurn) turns++;
      if (isTurn && turns > LIMITS.keptTurns * FILLED && !log.isRunning) {
        if (spared === SPARED_LOSSES || !holdsLostWork(log)) return true;
        spared++;
      }
      const records = log.entries.map(({ file }) => file);
      const objects = objectsNamedIn(repository, records).filter((file) => !counted.has(file));
      for (const file of objects) counted.add(file);
      bytes += roomOf([log.folder, ...records, ...objects]);
      // The person may be about to restore from the last turn, and a parent to resume an agent.
      const isInUse = log.isRunning || (isTurn ? turns <= 2 : log.isRecent);
      return bytes > LIMITS.storeBytes * FILLED && !isInUse;
    });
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
