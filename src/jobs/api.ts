// The job functions that the command line, the servers and the library all call.
import path from 'node:path';
import { ReturnslipError } from '../contract/errors.ts';
import type { JobRequest } from '../contract/job-request.ts';
import type { JobEvent, JobResult } from '../contract/job-result.ts';
import type { JobListing, JobView } from '../contract/job-view.ts';
import { mainCheckout, openRepository } from '../git/repository.ts';
import { loadConfig } from '../settings/config.ts';
import { isSafeName, stateFolder } from '../store/files.ts';
import { namesIn } from '../system/files.ts';
import { clip } from '../text/safe-text.ts';
import { refuseCallersTree, refuseUnnamedRepository } from './admit.ts';
import { settleEnding } from './ending.ts';
import { Job } from './job.ts';
import { planJob } from './plan.ts';
import { startJob } from './start.ts';
import { follow, viewOf } from './view.ts';

export interface JobOptions {
  /** Any folder of the repository whose config and jobs are meant. Default: the current one. */
  cwd?: string;
}

export interface ViewOptions extends JobOptions {
  /** `full` adds the request, report, result, grade and events. Default: `compact`. */
  detail?: 'compact' | 'full';
}

interface SubmitOptions extends ViewOptions {
  /** @internal Refuses a repository that the config does not name. */
  confined?: boolean;
  /** @internal Refuses to work in the caller's own tree. */
  isolated?: boolean;
}

export interface ListOptions extends ViewOptions {
  /** How many of the newest jobs to give. Default: all. */
  limit?: number;
}

export interface WaitOptions extends ViewOptions {
  /** After this long, the job is given as it stands. */
  waitSeconds?: number;
  /** Aborting cuts the wait short. */
  signal?: AbortSignal;
  /** @internal Hears each event while it waits for the end. */
  onEvent?: (event: JobEvent) => void;
}

export interface GetOptions extends WaitOptions {
  /** Adds the events after this cursor. `waitSeconds` then waits for an event, not for the end. */
  after?: number;
}

export interface RunOptions extends JobOptions {
  onEvent?: (event: JobEvent) => void;
  /** Aborting cancels the job, which then gives a blocked result. */
  signal?: AbortSignal;
}

/** Starts a job that outlives this process. If it can get no workspace, the job has ended already. */
export async function submitJob(
  request: JobRequest,
  options: SubmitOptions = {},
): Promise<JobView> {
  return viewOf(await admitAndStart(request, options), options);
}

export async function listJobs(options: ListOptions = {}): Promise<JobListing> {
  const folder = await jobsFolder(options);
  const all = namesIn(folder)
    .map((id) => new Job(path.join(folder, id)))
    .filter((job) => job.exists);
  const older = Math.max(0, all.length - (options.limit ?? Infinity));
  const listing: JobListing = { schema_version: 1, jobs: [], older, skipped: [] };
  for (const job of all.slice(older)) {
    try {
      listing.jobs.push(viewOf(job, options));
    } catch (error) {
      if (!(error instanceof ReturnslipError)) throw error;
      listing.skipped.push(error.message);
    }
  }
  return listing;
}

export async function getJob(id: string, options: GetOptions = {}): Promise<JobView> {
  const job = await findJob(id, options);
  if (options.waitSeconds) await waitOn(job, options);
  return viewOf(job, options);
}

/** Yields a view for each batch of events after a cursor. The last one has the evidence. */
export async function* watchJob(
  id: string,
  options: JobOptions & { after?: number; signal?: AbortSignal } = {},
): AsyncGenerator<JobView, void> {
  const { after = 0, signal } = options;
  yield* follow(await findJob(id, options), after, () => signal?.aborted === true);
  signal?.throwIfAborted();
}

/** Resolves once the job has ended, and its processes with it. An ended job is left as it is. */
export async function cancelJob(id: string, options: WaitOptions = {}): Promise<JobView> {
  const job = await findJob(id, options);
  if (!settleEnding(job)) job.write('cancel', {});
  await waitOn(job, options);
  return viewOf(job, options);
}

/** Runs a job to its end, away from the caller's tree. A blocked result is no error. */
export async function run(
  request: JobRequest,
  { cwd, onEvent, signal }: RunOptions = {},
): Promise<JobResult> {
  const job = await admitAndStart(request, { cwd, isolated: true });
  const cancel = (): void => job.write('cancel', {});
  if (signal?.aborted) cancel();
  signal?.addEventListener('abort', cancel);
  await waitOn(job, { onEvent }).finally(() => signal?.removeEventListener('abort', cancel));
  const { error } = job.read('ending')!;
  if (error) throw new ReturnslipError('job', error);
  return job.result();
}

async function admitAndStart(request: JobRequest, options: SubmitOptions): Promise<Job> {
  const here = await openRepository(options.cwd ?? process.cwd());
  const plan = planJob(request, here, loadConfig(mainCheckout(here)));
  if (options.confined) refuseUnnamedRepository(plan, here);
  if (options.isolated) await refuseCallersTree(plan, here);
  return startJob(here, plan);
}

async function waitOn(job: Job, options: GetOptions): Promise<void> {
  const { after, waitSeconds = Infinity, signal, onEvent } = options;
  const deadline = performance.now() + waitSeconds * 1000;
  const isOver = (): boolean => signal?.aborted === true || performance.now() >= deadline;
  for await (const batch of follow(job, after ?? 0, isOver)) {
    if (after !== undefined) return;
    batch.canonical_events?.forEach((event) => onEvent?.(event));
  }
}

async function jobsFolder({ cwd = process.cwd() }: JobOptions): Promise<string> {
  return stateFolder(await openRepository(cwd), 'jobs');
}

/** @internal */
export async function findJob(id: string, options: JobOptions): Promise<Job> {
  const folder = await jobsFolder(options);
  const job = isSafeName(id) ? new Job(path.join(folder, id)) : undefined;
  if (job?.exists) return job;
  throw new ReturnslipError('job', `unknown job ${clip(id, 80)}. The list of jobs has the ids.`);
}
