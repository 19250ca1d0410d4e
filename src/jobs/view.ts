// A job's folder, read into what callers see.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { JobResult } from '../contract/job-result.ts';
import type { JobView } from '../contract/job-view.ts';
import { LIMITS } from '../contract/limits.ts';
import { clip } from '../text/safe-text.ts';
import { endingOf } from './conclude.ts';
import type { Job } from './job.ts';

const POLL_MS = 50;

/** The compact view and, given a cursor, the events after it. */
export function viewOf(job: Job, after?: number): JobView {
  // Read first: once a job has ended, its log is complete.
  const ending = endingOf(job);
  const events = [...job.loggedEvents(), ...(ending ? [ending.event] : [])];
  return {
    schema_version: 1,
    job_id: job.id,
    client_job_id: job.plan.request.job_id ?? null,
    state: (ending?.event.type.slice('job.'.length) ?? 'running') as JobView['state'],
    event_cursor: events.length,
    ...(ending && { evidence: ending.evidence, artifacts: job.artifacts }),
    ...(after !== undefined && { canonical_events: events.slice(after) }),
  };
}

export function fullViewOf(job: Job, after = 0): JobView {
  const view = { ...viewOf(job, after), request: job.plan.request };
  if (!view.evidence) return view;
  return {
    ...view,
    result: resultOf(job),
    report: clip(readFileSync(job.artifacts.report, 'utf8'), LIMITS.inputBytes),
    grade: job.read('ending')?.grade,
  };
}

export function resultOf(job: Job): JobResult {
  return JSON.parse(readFileSync(job.file('result.json'), 'utf8')) as JobResult;
}

/** A view for each batch of events after a cursor, to the job's end or until told to stop. */
export async function* follow(
  job: Job,
  after: number,
  shouldStop: () => boolean = () => false,
): AsyncGenerator<JobView, void> {
  for (let cursor = after; ; await sleep(POLL_MS)) {
    const view = viewOf(job, cursor);
    if (view.event_cursor > cursor || view.evidence) yield view;
    if (view.evidence || shouldStop()) return;
    cursor = Math.max(cursor, view.event_cursor);
  }
}
