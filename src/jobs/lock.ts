// A workspace is held by a job for as long as that job has not ended, so a lock is never
// released: the next job takes the next number, and only one can create that file.
import { rmSync } from 'node:fs';
import { readRecord, writeRecord } from '../store/files.ts';
import { Tickets } from '../store/tickets.ts';
import { identify, isAlive, type ProcessIdentity } from '../system/process-identity.ts';
import { settleEnding } from './ending.ts';
import { Job } from './job.ts';

interface Lock {
  version: 1;
  /** The job's folder. Empty while `pruner` holds the workspace to remove it. */
  job: string;
  pruner?: ProcessIdentity;
}

function isLock(value: unknown): value is Lock {
  const lock = value as { version?: unknown; job?: unknown } | undefined;
  return lock?.version === 1 && typeof lock.job === 'string';
}

/** The job that a lock or a place in the queue names, unless it has ended. */
export function liveJobIn(file: string): Job | undefined {
  const folder = readRecord(file, isLock)?.job;
  const job = folder ? new Job(folder) : undefined;
  return job?.exists && !settleEnding(job) ? job : undefined;
}

/** Takes the lock. If another job has it, gives a name for that job instead. */
export function holdOrName(folder: string, job: Job): string | undefined {
  const taken = take(folder, { version: 1, job: job.artifacts.directory });
  return 'holder' in taken ? taken.holder : undefined;
}

/** Does something to a workspace while no job can take it. False if one has it. */
export function whileIdle(folder: string, work: () => void): boolean {
  const free: Lock = { version: 1, job: '' };
  const taken = take(folder, { ...free, pruner: identify(process.pid) });
  if ('holder' in taken) return false;
  try {
    work();
  } finally {
    writeRecord(taken.file, free);
  }
  return true;
}

function take(folder: string, lock: Lock): { file: string } | { holder: string } {
  const tickets = new Tickets(folder);
  const last = tickets.last();
  const holder = liveJobIn(tickets.fileOf(last));
  if (holder) return { holder: `job ${holder.id}` };
  const pruner = readRecord(tickets.fileOf(last), isLock)?.pruner;
  if (pruner && isAlive(pruner)) return { holder: 'jobs prune' };

  const isDrawn = tickets.draw(last + 1, lock);
  if (!isDrawn) return { holder: 'another job' };
  for (const old of tickets.filesBelow(last)) rmSync(old, { force: true });
  return { file: tickets.fileOf(last + 1) };
}
