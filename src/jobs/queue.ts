// `jobs.queue`: jobs wait for a workspace in the order that they were submitted. A place in line is
// a file named by the job's id, and ids sort by time. Each job watches only the one ahead of it.
import { rmSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { resolveCommit } from '../git/refs.ts';
import { tryRepository } from '../git/repository.ts';
import { isSafeName, stateFolder, writeRecord } from '../store/files.ts';
import { clearUntilHeld } from '../store/tickets.ts';
import { lookAt, namesIn } from '../system/files.ts';
import { digest } from '../text/digest.ts';
import type { Job, QueueEntry, Workspace } from './job.ts';
import { liveJobIn } from './lock.ts';
import { Blocked } from './status.ts';
import { takeWorkspace } from './workspace.ts';

const POLL_MS = 200;

/** False if the queue is off, the job needs no lock, or its folder is no repository. */
export async function joinQueue(job: Job): Promise<boolean> {
  const { config, source, worktree, role, branch } = job.plan;
  const canWait =
    config.jobs?.queue === true && worktree !== 'none' && lookAt(source)?.isDirectory();
  const repository = canWait ? await tryRepository(source) : undefined;
  if (!repository) return false;
  const line = worktree === 'auto' ? role : digest(repository.root);
  const file = stateFolder(repository, 'queue', line, job.id);
  const record = { version: 1, job: job.artifacts.directory } as const;
  writeRecord(file, record);
  const base =
    worktree === 'auto' ? await resolveCommit(repository.root, branch ?? 'HEAD') : undefined;
  job.write('ticket', { file, base });
  return true;
}

/** Resolves once the job is first in line and has a workspace. The caller has to `leaveQueue`. */
export async function waitForWorkspace(
  job: Job,
  { file, base }: QueueEntry,
  signal: AbortSignal,
): Promise<Workspace> {
  for (let hasWaited = false; ; hasWaited = true) {
    signal.throwIfAborted();
    const held = clearUntilHeld(ticketsAhead(file), (each) => liveJobIn(each) !== undefined);
    if (!held) {
      const workspace = await takeWorkspace(job, base).catch(ignoreBusy);
      if (workspace) return workspace;
    }
    if (!hasWaited) job.emit({ type: 'job.queued', data: {} });
    await sleep(POLL_MS);
  }
}

export function leaveQueue({ file }: QueueEntry): void {
  rmSync(file, { force: true });
}

/** The nearest is first. */
function ticketsAhead(own: string): string[] {
  const folder = path.dirname(own);
  const earlier = namesIn(folder).filter((name) => isSafeName(name) && name < path.basename(own));
  return earlier.reverse().map((name) => path.join(folder, name));
}

function ignoreBusy(error: unknown): undefined {
  if (error instanceof Blocked && error.blocker.code === 'WORKSPACE_BUSY') return undefined;
  throw error;
}
