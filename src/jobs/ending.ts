import { isAlive, mayLeadGroup } from '../system/process-identity.ts';
import { killTree } from '../system/process.ts';
import { sweepScratch } from '../system/scratch.ts';
import { conclude } from './conclude.ts';
import type { Ending, Job } from './job.ts';
import { noProgress } from './progress.ts';

/** How a job ended, if it has. If its runner has died, the first process to notice ends it here. */
export function settleEnding(job: Job): Ending | undefined {
  const ending = job.read('ending');
  if (ending) return ending;
  const owner = job.read('owner');
  if (owner && isAlive(owner)) return undefined;
  // Just before it exited, the owner may have ended the job, or handed it to the runner.
  if (job.read('ending') || job.read('owner')?.pid !== owner?.pid) return settleEnding(job);

  const child = job.read('child');
  if (child && mayLeadGroup(child)) killTree(child.pid, 'SIGKILL');
  sweepScratch();
  conclude(
    job,
    noProgress({
      situation: 'faulted',
      code: 'RUNNER_LOST',
      message: "the job's runner ended without a result",
    }),
  );
  return job.read('ending');
}
