import { SdkError, type McpServer } from '@modelcontextprotocol/server';
import { Type } from 'typebox';
import { Cursor, Detail, ListLimit, WaitSeconds } from '../contract/job-query.ts';
import { JobRequest } from '../contract/job-request.ts';
import type { JobEvent } from '../contract/job-result.ts';
import { JobListing, JobView } from '../contract/job-view.ts';
import { LIMITS } from '../contract/limits.ts';
import { Closed } from '../contract/shapes.ts';
import { cancelJob, getJob, listJobs, submitJob } from '../jobs/api.ts';
import { formatEvent } from '../render/result.ts';
import { addTool, type Call } from './tool.ts';

const JobId = Type.String({ description: 'The job_id from an earlier reply' });
const detail = Type.Optional(Detail);
const wait_seconds = Type.Optional(WaitSeconds);
const READ_ONLY = { readOnlyHint: true, openWorldHint: false };

/** A job's agent has a shell, and a request can put it in a worktree of the user's. */
const RUNS_AN_AGENT = { destructiveHint: true };
/** Kept small, as each listed job takes room in the calling model's context. */
const DEFAULT_LIMIT = 20;

const waitOptionsOf = ({ signal, progress }: Call) => ({
  signal,
  onEvent: (event: JobEvent) => progress(formatEvent(event)),
});

export function addJobTools(server: McpServer): void {
  addTool(server, 'run_job', {
    description:
      'Use to delegate a task and wait for it. An agent works in a separate checkout, and its ' +
      'checked patch is left at `artifacts.patch`, unapplied. Only `evidence.status` PASS means ' +
      `done. If \`state\` is still running after ${LIMITS.waitSeconds} s, go on with job_result.`,
    input: Closed({ ...JobRequest.properties, detail, wait_seconds }),
    output: JobView,
    annotations: RUNS_AN_AGENT,
    async run({ detail, wait_seconds = LIMITS.waitSeconds, ...request }, call) {
      const started = performance.now();
      const { job_id } = await submitJob(request, { confined: true, isolated: true });
      const waitSeconds = wait_seconds - (performance.now() - started) / 1000;
      const view = await getJob(job_id, { detail, waitSeconds, ...waitOptionsOf(call) });
      // A caller that cancels wants the work stopped, and has no id to stop it by. The SDK gives
      // an error of its own as the reason when the connection has merely closed.
      const isCancelled = call.signal.aborted && !(call.signal.reason instanceof SdkError);
      return isCancelled ? cancelJob(job_id, { waitSeconds: 0 }) : view;
    },
  });

  addTool(server, 'submit_job', {
    description:
      'Use to delegate a task and go on with other work. Returns its `job_id` at once, for ' +
      'job_result. The job outlives this session.',
    input: Closed({ ...JobRequest.properties, detail }),
    output: JobView,
    annotations: RUNS_AN_AGENT,
    run: ({ detail, ...request }) => submitJob(request, { detail, confined: true }),
  });

  addTool(server, 'job_result', {
    description:
      "Use to get a job's state and, once it has ended, its evidence. `wait_seconds` waits for " +
      'the end or, with `after_sequence`, for a newer event.',
    input: Closed({ job_id: JobId, detail, after_sequence: Type.Optional(Cursor), wait_seconds }),
    output: JobView,
    annotations: READ_ONLY,
    run: ({ job_id, detail, after_sequence, wait_seconds }, call) =>
      getJob(job_id, {
        detail,
        after: after_sequence,
        waitSeconds: wait_seconds,
        ...waitOptionsOf(call),
      }),
  });

  addTool(server, 'list_jobs', {
    description: `Use to find a job's id, or what is running. Gives the newest ${DEFAULT_LIMIT} by default.`,
    input: Closed({ limit: Type.Optional(ListLimit), detail }),
    output: JobListing,
    annotations: READ_ONLY,
    run: ({ limit = DEFAULT_LIMIT, detail }) => listJobs({ limit, detail }),
  });

  addTool(server, 'cancel_job', {
    description: 'Use to stop a running job. Returns once its agent has exited.',
    input: Closed({ job_id: JobId, detail }),
    output: JobView,
    annotations: { idempotentHint: true, openWorldHint: false },
    run: ({ job_id, detail }, { signal }) =>
      cancelJob(job_id, { detail, signal, waitSeconds: LIMITS.waitSeconds }),
  });
}
