// Finds the folder in which a job will work, checks that it is fit for that, and locks it.
import { accessSync, constants, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { resolveCommit } from '../git/refs.ts';
import { type Repository, tryRepository } from '../git/repository.ts';
import { readStatus } from '../git/status.ts';
import { stateFolder } from '../store/files.ts';
import { lookAt } from '../system/files.ts';
import { realPath } from '../system/paths.ts';
import { digest } from '../text/digest.ts';
import { someOf } from '../text/safe-text.ts';
import type { Job, Workspace } from './job.ts';
import { lockOrNameHolder } from './lock.ts';
import { Blocked } from './status.ts';

export async function takeWorkspace(job: Job, pinnedBase?: string): Promise<Workspace> {
  const { source, worktree, branch } = job.plan;
  if (!lookAt(source)?.isDirectory()) throw unfit('UNAVAILABLE', `there is no folder ${source}`);
  const repository = await tryRepository(source);
  if (!repository) {
    if (worktree !== 'none') {
      throw unfit('UNAVAILABLE', `${source} is not in a git repository. Use worktree: none`);
    }
    return { kind: 'plain', root: requireWritable(source), base: null };
  }

  const base = pinnedBase ?? (await resolveCommit(repository.root, branch ?? 'HEAD')) ?? null;
  const needsBase = branch !== undefined || worktree === 'auto';
  if (needsBase && !base) {
    throw unfit('UNAVAILABLE', `${branch ?? 'HEAD'} is no commit in ${repository.root}`);
  }
  if (worktree === 'auto') return { kind: 'stable', root: holdStable(job, repository), base };

  const root = requireWritable(repository.root);
  if (worktree === 'existing') {
    const holder = lockOrNameHolder(stateFolder(repository, 'locks', digest(root)), job);
    if (holder) throw busy(`${root} is held by ${holder}. Wait for it, or cancel it`);
  }
  const { head, suspects } = await readStatus(root);
  if (head !== base) throw unfit('CONFLICT', `${root} does not have ${branch} checked out`);
  if (worktree === 'existing' && suspects.size) {
    throw unfit('CONFLICT', `${root} has uncommitted changes. Commit them, or use worktree: none`);
  }
  return { kind: 'in-place', root, base };
}

/** Not under `.git`, because a host asks for permission before every edit there. */
export function workspacesFolder({ commonDir }: Repository): string {
  const cache = process.env.XDG_CACHE_HOME || path.join(homedir(), '.cache');
  return path.join(cache, 'returnslip', digest(commonDir));
}

function holdStable(job: Job, repository: Repository): string {
  const project = requireWritable(workspacesFolder(repository));
  const { role, config } = job.plan;
  const holders: string[] = [];
  for (let slot = 1; slot <= (config.jobs?.max_parallel ?? 1); slot++) {
    const name = `${role}-${slot}`;
    const holder = lockOrNameHolder(stateFolder(repository, 'locks', name), job);
    if (!holder) return path.join(project, name);
    holders.push(holder);
  }
  throw busy(
    `every ${role} workspace is held, by ${someOf(holders, 4)}. Set jobs.queue, or raise jobs.max_parallel`,
  );
}

/** Creates the folder if need be, and gives its real path. Throws if it cannot be written to. */
function requireWritable(folder: string): string {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    accessSync(folder, constants.W_OK);
  } catch {
    throw unfit('READ_ONLY', `${folder} cannot be written to`);
  }
  const real = realPath(folder);
  // The root user may write anywhere, but a folder with no write bit is meant to be left alone.
  const hasWriteBit = ((lookAt(real)?.mode ?? 0) & 0o222) !== 0;
  if (!hasWriteBit) throw unfit('READ_ONLY', `${folder} is read-only`);
  return real;
}

function unfit(preflight: 'CONFLICT' | 'READ_ONLY' | 'UNAVAILABLE', message: string): Blocked {
  return new Blocked('setup-failed', `WORKSPACE_${preflight}`, message);
}

function busy(message: string): Blocked {
  return new Blocked('stopped', 'WORKSPACE_BUSY', message);
}
