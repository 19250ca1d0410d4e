// `jobs prune`: the only code that removes ended jobs and idle workspaces.
import { rmSync } from 'node:fs';
import path from 'node:path';
import { DAY_MS, LIMITS } from '../contract/limits.ts';
import { mainCheckout, openRepository } from '../git/repository.ts';
import { loadConfig } from '../settings/config.ts';
import { stateFolder } from '../store/files.ts';
import { lookAt, namesIn } from '../system/files.ts';
import { removeFolder } from '../system/remove.ts';
import { listJobs, type JobOptions } from './api.ts';
import { whileIdle } from './lock.ts';
import { workspacesFolder } from './workspace.ts';

export interface PruneJobsOptions extends JobOptions {
  /** Default: `expire_days` in the config. */
  olderThanDays?: number;
}

export interface PrunedJobs {
  /** The ids of jobs, and of patches that were validated. */
  jobs: string[];
  workspaces: string[];
  /** Why a job could not be read, and so was left. */
  skipped: string[];
}

export async function pruneJobs(options: PruneJobsOptions = {}): Promise<PrunedJobs> {
  const repository = await openRepository(options.cwd ?? process.cwd());
  const days =
    options.olderThanDays ?? loadConfig(mainCheckout(repository)).expire_days ?? LIMITS.expireDays;
  const cutOff = Date.now() - days * DAY_MS;
  const isOld = (file: string): boolean => Math.floor(lookAt(file)?.mtimeMs ?? Infinity) <= cutOff;

  const { jobs, skipped } = await listJobs(options);
  const pruned: PrunedJobs = { jobs: [], workspaces: [], skipped };
  const folders = [
    ...jobs.flatMap(({ artifacts }) => artifacts?.directory ?? []),
    ...namesIn(stateFolder(repository, 'validations')).map((id) =>
      stateFolder(repository, 'validations', id),
    ),
  ];
  for (const folder of folders.filter((each) => isOld(path.join(each, 'result.json')))) {
    // A folder with no plan is not listed, so a kill cannot leave a half-removed job in the list.
    rmSync(path.join(folder, 'plan.json'), { force: true });
    removeFolder(folder);
    pruned.jobs.push(path.basename(folder));
  }

  const home = workspacesFolder(repository);
  // Workspaces have names such as `worker-1`. reset.ts keeps `worker-1.index` and `.new` beside them.
  for (const name of namesIn(home).filter((each) => /^\w+-\d+$/.test(each))) {
    const root = path.join(home, name);
    const remove = (): void =>
      ['', '.index', '.new'].forEach((ending) => removeFolder(root + ending));
    // Each job makes the workspace's `.git` anew, which sets the folder's time.
    if (!isOld(root)) continue;
    const wasIdle = whileIdle(stateFolder(repository, 'locks', name), remove);
    if (wasIdle) pruned.workspaces.push(root);
  }
  return pruned;
}
