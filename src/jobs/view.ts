// Reads a job's folder into the view that every front end shows.
import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { JobView } from '../contract/job-view.ts';
import { LIMITS } from '../contract/limits.ts';
import { redact } from '../text/redact.ts';
import { clip } from '../text/safe-text.ts';
import { settleEnding } from './ending.ts';
import type { Job } from './job.ts';

const POLL_MS = 50;

/** With `after`, the view also has the events after that cursor. */
export function viewOf(job: Job, { detail, after }: { detail?: string; after?: number }): JobView {
  return detail === 'full' ? fullView(job, after) : compactView(job, after);
}

function compactView(job: Job, after?: number): JobView {
  // The ending is read before the events, so that an ended job's view lacks none of them.
  const ending = settleEnding(job);
  const events = [...job.loggedEvents(), ...(ending ? [ending.event] : [])];
  return {
    schema_version: 1,
    job_id: job.id,
    client_job_id: job.plan.request.job_id ?? null,
    state: (ending?.event.type.slice('job.'.length) ?? 'running') as JobView['state'],
    event_cursor: events.length,
    objective: clip(redact(job.plan.request.objective.trim().split('\n', 1)[0]!)),
    ...(events[0] && { created_at: events[0].at }),
    ...(ending && { ended_at: ending.event.at }),
    ...(!ending && job.read('ticket') && !job.read('place') && { queued: true }),
    ...(ending && { evidence: ending.evidence, artifacts: job.artifacts }),
    ...(after !== undefined && { canonical_events: events.slice(after) }),
  };
}

function fullView(job: Job, after = 0): JobView {
  const view = { ...compactView(job, after), request: job.plan.request };
  if (!view.evidence) return view;
  const { report } = job.artifacts;
  return {
    ...view,
    result: job.result(),
    report: existsSync(report) ? clip(readFileSync(report, 'utf8'), LIMITS.inputBytes) : undefined,
    grade: job.read('ending')?.grade,
  };
}

/** A view for each batch of events after a cursor, to the job's end or until told to stop. */
export async function* follow(
  job: Job,
  after: number,
  shouldStop: () => boolean = () => false,
): AsyncGenerator<JobView, void> {
  for (let cursor = after; ; await sleep(POLL_MS)) {
    const view = compactView(job, cursor);
    if (view.event_cursor > cursor || view.evidence) yield view;
    if (view.evidence || shouldStop()) return;
    cursor = Math.max(cursor, view.event_cursor);
  }
}
