// Ends a job: writes its result, and then its evidence and its last event.
import type { Evidence, JobEvent } from '../contract/job-result.ts';
import { redactGrade } from '../render/redact-grade.ts';
import { redact } from '../text/redact.ts';
import { diagnose, fingerprintOfPatch, writeResult } from './artifacts.ts';
import { caveatsOf } from './blockers.ts';
import { evidenceOf } from './evidence.ts';
import type { Job } from './job.ts';
import type { Progress } from './progress.ts';
import { statusesOf } from './status.ts';

export function conclude(job: Job, progress: Progress): void {
  const { checks, report, grade } = progress;
  const fingerprint = fingerprintOfPatch(job.artifacts);
  const statuses = statusesOf({ ...progress, hasPatch: fingerprint !== null });
  const evidence = evidenceOf(progress, statuses, job.read('place'), fingerprint);
  const { status, error } = evidence;
  if (error) diagnose(job.artifacts, { stage: 'end', error: `${error.code}: ${error.message}` });

  const [gravest] = statuses.blockers;
  const account =
    progress.summary || (gravest?.message ?? 'The agent gave no account beyond its report.');
  const summary = [account, ...caveatsOf(grade)].join('\n');
  writeResult(job.artifacts, statuses, { summary, sources: report?.sources ?? [], checks });

  const setUpError =
    statuses.result === 'error' ? redact(`${gravest?.code}: ${gravest?.message}`) : undefined;
  job.end(
    { type: lastEventOf(evidence), data: { status, code: error?.code ?? null } },
    { evidence, grade: grade && redactGrade(grade), error: setUpError },
  );
}

function lastEventOf({ status, error }: Evidence): JobEvent['type'] {
  if (error?.code === 'CANCELLED') return 'job.cancelled';
  return status === 'FAIL' || status === 'BLOCKED' ? 'job.failed' : 'job.completed';
}
