// Creates a job's folder, takes its workspace, and hands it to a detached runner.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import type { Repository } from '../git/repository.ts';
import { stateFolder } from '../store/files.ts';
import { childEnvironment } from '../system/environment.ts';
import { PLUGIN_ROOT } from '../system/plugin-root.ts';
import { identify } from '../system/process-identity.ts';
import { randomName } from '../system/random-name.ts';
import { createArtifacts } from './artifacts.ts';
import { conclude } from './conclude.ts';
import { Job } from './job.ts';
import type { Plan } from './plan.ts';
import { blockerOf, noProgress } from './progress.ts';
import { joinQueue } from './queue.ts';
import { takeWorkspace } from './workspace.ts';

/** If no workspace can be had, the job that this returns has ended already. */
export async function startJob(here: Repository, plan: Plan): Promise<Job> {
  // The queue and the list rely on ids that sort by time.
  const id = `${Date.now().toString(36)}${randomName().slice(6)}`;
  const job = new Job(stateFolder(here, 'jobs', id));
  createArtifacts(job.artifacts.directory);
  job.write('owner', identify(process.pid));
  job.write('plan', { plan });
  job.emit({ type: 'job.created', data: { client_job_id: plan.request.job_id ?? null } });
  try {
    const isQueued = await joinQueue(job);
    if (!isQueued) job.write('place', await takeWorkspace(job));
    const args = [path.join(PLUGIN_ROOT, 'bin', 'runner.cjs'), job.artifacts.directory];
    const runner = spawn(process.execPath, args, {
      cwd: here.commonDir,
      env: childEnvironment(),
      detached: true,
      stdio: 'ignore',
      windowsHide: true,
    });
    await once(runner, 'spawn');
    job.write('owner', identify(runner.pid!));
    runner.unref();
  } catch (error) {
    conclude(job, noProgress(blockerOf(error)));
  }
  return job;
}
