// What is known of a job so far. A job can end at any point, and its result is made from this.
import { messageOf } from '../contract/errors.ts';
import type { Grade } from '../contract/grade.ts';
import type { Evidence, JobResult } from '../contract/job-result.ts';
import type { Report } from '../contract/report.ts';
import { Blocked, type Blocker } from './status.ts';

export interface Progress {
  blockers: Blocker[];
  checks: JobResult['checks'];
  trace: Evidence['selection_trace'];
  changedFiles: string[];
  /** The request expected no change, and a check or a reviewer has vouched for that. */
  vouched: boolean;
  summary: string;
  report?: Report;
  grade?: Grade;
  review?: NonNullable<Evidence['review']>;
}

export function noProgress(...blockers: Blocker[]): Progress {
  return { blockers, checks: [], trace: [], changedFiles: [], vouched: false, summary: '' };
}

/** An unforeseen error counts as a failed set-up, unless an agent has answered already. */
export function blockerOf(error: unknown, hasAnswer = false): Blocker {
  if (error instanceof Blocked) return error.blocker;
  const message = messageOf(error);
  return hasAnswer
    ? { situation: 'faulted', code: 'UNGRADED', message }
    : { situation: 'setup-failed', code: 'SETUP_FAILED', message };
}
