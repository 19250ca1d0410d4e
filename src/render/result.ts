// Jobs and their results, for a person at a terminal.
import type { JobEvent, JobResult } from '../contract/job-result.ts';
import type { JobView } from '../contract/job-view.ts';
import { clip, safeLine } from '../text/safe-text.ts';
import { duration, localTime } from '../text/time.ts';
import { table } from './table.ts';

/** The result of `returnslip validate` has no `job`. */
export function formatResult(result: JobResult, applyCommand: string, job?: JobView): string {
  const { status, validation, summary, checks, blockers, artifacts } = result;
  const {
    changed_files: files = [],
    changed_file_count: count = 0,
    risks = [],
  } = job?.evidence ?? {};
  const labelled = (label: string, texts: string[]): string[] =>
    texts.map((text) => `${label}: ${clip(text, 500)}`);
  const facts = [
    ...labelled('changed', files),
    ...(count > files.length ? [`… and ${count - files.length} more files`] : []),
    ...checks.map(({ check, passed }) => `check ${check}: ${passed ? 'passed' : 'failed'}`),
    ...labelled('risk', risks),
    ...labelled('open question', job?.grade?.report?.open_questions ?? []),
    ...labelled('blocker', blockers),
    `artifacts: ${artifacts.directory}`,
    ...(status === 'changed' ? [`To take the change: ${applyCommand}`] : []),
  ];
  return [
    `result status=${status} validation=${validation}`,
    '',
    // Indented, so that no line of the agent's can pass for one of ours.
    ...summary.split('\n').map((line) => `  ${safeLine(clip(line, 500))}`),
    '',
    ...facts.map(safeLine),
  ].join('\n');
}

export function formatJobs(jobs: JobView[]): string {
  if (!jobs.length) return 'No jobs yet.';
  const rows = jobs.map(
    ({ job_id, state, queued, evidence, objective = '', created_at, ended_at }) => [
      job_id,
      created_at && localTime(created_at),
      queued ? 'queued' : state,
      evidence && [evidence.status, evidence.error?.code].filter(Boolean).join(', '),
      evidence?.changed_file_count,
      created_at && duration(new Date(ended_at ?? Date.now()).getTime() - Date.parse(created_at)),
      clip(objective, 60),
    ],
  );
  return table([['ID', 'SUBMITTED', 'STATE', 'RESULT', 'FILES', 'TIME', 'OBJECTIVE'], ...rows]);
}

export function formatEvent({ type, job_id, data }: JobEvent): string {
  const facts = Object.entries(data).flatMap(([name, value]) =>
    value === null ? [] : `${name}: ${value}`,
  );
  return safeLine(
    [type, ...(type === 'job.created' ? [job_id] : []), facts.join(', ')].join('  ').trimEnd(),
  );
}
