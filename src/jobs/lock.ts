// The lock on a workspace: a folder of numbered files, of which the highest names the holder.
// A job holds the lock until it has ended, and never has to release it. The next job creates the
// next number, which only one process can do.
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

/** Takes the lock for a job. If it is held, gives the holder's name instead, as in `job ID`. */
export function lockOrNameHolder(folder: string, job: Job): string | undefined {
  const taken = take(folder, { version: 1, job: job.artifacts.directory });
  return 'holder' in taken ? taken.holder : undefined;
}

/** Runs `work` while no job can take the workspace. If a job holds it, does nothing and gives false. */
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
