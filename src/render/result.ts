import type { JobEvent, JobResult } from '../contract/job-result.ts';
import { clip, safeLine, shellQuote } from '../text/safe-text.ts';

export function formatResult({
  status,
  validation,
  summary,
  checks,
  blockers,
  artifacts,
}: JobResult): string {
  return [
    `result status=${status} validation=${validation}`,
    '',
    // Indented, so that no line of the agent's can pass for one of ours.
    ...summary.split('\n').map((line) => `  ${safeLine(clip(line, 500))}`),
    '',
    ...checks.map(({ check, passed }) =>
      safeLine(`check ${check}: ${passed ? 'passed' : 'failed'}`),
    ),
    ...blockers.map((blocker) => safeLine(`blocker: ${clip(blocker, 500)}`)),
    safeLine(`artifacts: ${artifacts.directory}`),
    ...(status === 'changed'
      ? [safeLine(`To take the change: git apply ${shellQuote(artifacts.patch)}`)]
      : []),
  ].join('\n');
}

export function formatEvent({ type, job_id, data }: JobEvent): string {
  const facts = Object.entries(data).flatMap(([name, value]) =>
    value === null ? [] : `${name}: ${value}`,
  );
  return safeLine(
    [type, ...(type === 'job.created' ? [job_id] : []), facts.join(', ')].join('  ').trimEnd(),
  );
}
