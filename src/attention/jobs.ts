// Reads a job's own record, to judge the dispatches in it. A job that was pruned has nothing open.
import type { Repository } from '../git/repository.ts';
import { Job } from '../jobs/job.ts';
import { stateFolder } from '../store/files.ts';
import { isAlive } from '../system/process-identity.ts';

function jobIn(repository: Repository, id: string): Job {
  return new Job(stateFolder(repository, 'jobs', id));
}

/** It passed, or its caller cancelled it. */
export function hasFinishedWell(repository: Repository, id: string): boolean {
  const job = jobIn(repository, id);
  return (
    !job.exists ||
    job.read('ending')?.evidence.status === 'PASS' ||
    job.read('cancel') !== undefined
  );
}

export function isUnderWay(repository: Repository, id: string): boolean {
  const job = jobIn(repository, id);
  const owner = job.read('ending') ? undefined : job.read('owner');
  return owner !== undefined && isAlive(owner);
}

export function isInOwnWorkspace(repository: Repository, id: string): boolean {
  return jobIn(repository, id).read('place')?.kind !== 'in-place';
}
