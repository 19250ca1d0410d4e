// The five functions behind every front end, and `run`, which is two of them.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ReturnslipError } from '../contract/errors.ts';
import type { Grade } from '../contract/grade.ts';
import type { JobRequest } from '../contract/job-request.ts';
import type { Evidence, JobEvent, JobResult } from '../contract/job-result.ts';
import { LIMITS } from '../contract/limits.ts';
import { mainCheckout, openRepository, tryRepository, type Repository } from '../git/repository.ts';
import { childEnvironment } from '../git/run.ts';
import { PLUGIN_ROOT } from '../host/plugin-root.ts';
import { loadConfig } from '../settings/config.ts';
import { isSafeName, namesIn, randomName, stateFolder } from '../store/files.ts';
import { clip } from '../text/safe-text.ts';
import { createArtifacts } from './artifacts.ts';
import { blockerOf, conclude, endingOf, noProgress } from './conclude.ts';
import { Job } from './job.ts';
import { planJob, type Plan } from './plan.ts';
import { identify } from './process-identity.ts';
import { takeWorkspace } from './workspace.ts';

export interface JobOptions {
  /** Any folder of the repository whose config and jobs are meant. Default: the current one. */
  cwd?: string;
}

export interface JobView {
  schema_version: 1;
  job_id: string;
  client_job_id: string | null;
  state: 'running' | 'completed' | 'failed' | 'cancelled';
  /** The sequence of the latest event. */
  event_cursor: number;
  evidence?: Evidence;
  /** In the full view, and from `watchJob`. */
  canonical_events?: JobEvent[];
  /** These four only in the full view. */
  request?: JobRequest;
  result?: JobResult;
  report?: string;
  grade?: Grade;
}

const POLL_MS = 50;

/** Starts a job that outlives this process. A busy or unfit workspace gives one that has ended. */
export async function submitJob(
  request: JobRequest,
  { cwd = process.cwd() }: JobOptions = {},
): Promise<JobView> {
  const here = await openRepository(cwd);
  return viewOf(await start(here, planJob(request, here, loadConfig(mainCheckout(here)))));
}

/** Oldest first. A job whose record cannot be read is named under `skipped`. */
export async function listJobs({ cwd = process.cwd() }: JobOptions = {}): Promise<{
  jobs: JobView[];
  skipped: string[];
}> {
  const folder = stateFolder(await openRepository(cwd), 'jobs');
  const listing = { jobs: [] as JobView[], skipped: [] as string[] };
  for (const job of namesIn(folder).map((id) => new Job(path.join(folder, id)))) {
    try {
      if (job.exists) listing.jobs.push(viewOf(job));
    } catch (error) {
      if (!(error instanceof ReturnslipError)) throw error;
      listing.skipped.push(error.message);
    }
  }
  return listing;
}

export async function getJob(
  id: string,
  options: JobOptions & { detail?: 'compact' | 'full' } = {},
): Promise<JobView> {
  const job = await findJob(id, options);
  if (options.detail !== 'full') return viewOf(job);
  const view = viewOf(job, 0);
  if (!view.evidence) return { ...view, request: job.plan.request };
  const report = clip(readFileSync(job.artifacts.report, 'utf8'), LIMITS.inputBytes);
  return {
    ...view,
    request: job.plan.request,
    result: resultOf(job),
    report,
    grade: job.read('ending')?.grade,
  };
}

/** Yields a view for each batch of events after a cursor. The last one has the evidence. */
export async function* watchJob(
  id: string,
  options: JobOptions & { after?: number; signal?: AbortSignal } = {},
): AsyncGenerator<JobView, void> {
  yield* follow(await findJob(id, options), options.after ?? 0, options.signal);
}

/** Resolves once the job has ended, and its processes with it. An ended job is left as it is. */
export async function cancelJob(id: string, options: JobOptions = {}): Promise<JobView> {
  const job = await findJob(id, options);
  if (!endingOf(job)) job.write('cancel', {});
  while (!endingOf(job)) await sleep(POLL_MS);
  return viewOf(job);
}

export interface RunOptions extends JobOptions {
  onEvent?: (event: JobEvent) => void;
  /** Aborting cancels the job, which then gives a blocked result. */
  signal?: AbortSignal;
}

/** Runs a job to its end, away from the caller's tree. A blocked result is a value. */
export async function run(
  request: JobRequest,
  { cwd = process.cwd(), onEvent, signal }: RunOptions = {},
): Promise<JobResult> {
  const here = await openRepository(cwd);
  const plan = planJob(request, here, loadConfig(mainCheckout(here)));
  const target = plan.worktree === 'existing' ? await tryRepository(plan.source) : undefined;
  if (plan.worktree === 'none' || target?.root === here.root) {
    throw new ReturnslipError(
      'request',
      "run never works in the caller's tree. Use worktree: auto, or submit a job.",
    );
  }
  const job = await start(here, plan);
  const cancel = (): void => job.write('cancel', {});
  if (signal?.aborted) cancel();
  signal?.addEventListener('abort', cancel);
  try {
    for await (const { canonical_events = [] } of follow(job, 0)) {
      canonical_events.forEach((event) => onEvent?.(event));
    }
  } finally {
    signal?.removeEventListener('abort', cancel);
  }
  const { error } = job.read('ending')!;
  if (error) throw new ReturnslipError('job', error);
  return resultOf(job);
}

async function start(here: Repository, plan: Plan): Promise<Job> {
  // Ids sort by time.
  const job = new Job(
    stateFolder(here, 'jobs', `${Date.now().toString(36)}${randomName().slice(6)}`),
  );
  createArtifacts(job.artifacts.directory);
  job.write('owner', identify(process.pid));
  job.write('plan', { plan });
  job.emit({ type: 'job.created', data: { client_job_id: plan.request.job_id ?? null } });
  try {
    job.write('place', await takeWorkspace(job));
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

async function* follow(
  job: Job,
  after: number,
  signal?: AbortSignal,
): AsyncGenerator<JobView, void> {
  for (let cursor = after; ; await sleep(POLL_MS, undefined, { signal })) {
    const view = viewOf(job, cursor);
    if (view.event_cursor > cursor || view.evidence) yield view;
    if (view.evidence) return;
    cursor = Math.max(cursor, view.event_cursor);
  }
}

function viewOf(job: Job, after?: number): JobView {
  // Read first: once a job has ended, its log is complete.
  const ending = endingOf(job);
  const events = [...job.loggedEvents(), ...(ending ? [ending.event] : [])];
  return {
    schema_version: 1,
    job_id: job.id,
    client_job_id: job.plan.request.job_id ?? null,
    state: (ending?.event.type.slice('job.'.length) ?? 'running') as JobView['state'],
    event_cursor: events.length,
    ...(ending && { evidence: ending.evidence }),
    ...(after !== undefined && { canonical_events: events.slice(after) }),
  };
}

function resultOf(job: Job): JobResult {
  return JSON.parse(readFileSync(job.file('result.json'), 'utf8')) as JobResult;
}

async function findJob(id: string, { cwd = process.cwd() }: JobOptions): Promise<Job> {
  const folder = stateFolder(await openRepository(cwd), 'jobs');
  const [only, ...more] = isSafeName(id)
    ? namesIn(folder).filter((name) => name.startsWith(id))
    : [];
  const job = only === undefined || more.length ? undefined : new Job(path.join(folder, only));
  if (job?.exists) return job;
  throw new ReturnslipError('job', `unknown job ${id}. \`returnslip jobs list\` has the ids.`);
}
