// The compact account of an ended job. Its lists and texts are bounded, and it holds no patch.
import type { Claim } from '../contract/grade.ts';
import type { Evidence } from '../contract/job-result.ts';
import { redact } from '../text/redact.ts';
import { clip } from '../text/safe-text.ts';
import { caveatsOf } from './blockers.ts';
import { LONGEST_TEXT, type Workspace } from './job.ts';
import type { Progress } from './progress.ts';
import type { Statuses } from './status.ts';

const MOST_FILES = 100;
const MOST_TEXTS = 20;
const FILE_LIST = 'results.files_';
const FAILED_PREFLIGHTS = ['CONFLICT', 'READ_ONLY', 'UNAVAILABLE'] as const;
const ENGINE_FAILURES = ['ENGINE_FAILED', 'TIMEOUT', 'RUNNER_LOST'];

export function evidenceOf(
  progress: Progress,
  statuses: Statuses,
  workspace: Workspace | undefined,
  fingerprint: string | null,
): Evidence {
  const { checks, report, grade, review = null, trace, changedFiles } = progress;
  const [gravest] = statuses.blockers;
  const claims = grade?.claims ?? [];
  const unchecked = claims.filter(({ state }) => state === 'unchecked').map(({ field }) => field);
  const failedPreflight = FAILED_PREFLIGHTS.find((name) => gravest?.code === `WORKSPACE_${name}`);
  return {
    schema_version: 1,
    status: statuses.evidence,
    summary: {
      execution: executionOf(progress, statuses),
      tests: testsOf(progress),
      delivery: grade?.outcome ?? report?.verdict ?? 'none',
      review: review?.verdict ?? null,
    },
    selection_trace: trace,
    changed_files: changedFiles.slice(0, MOST_FILES),
    changed_file_count: changedFiles.length,
    changes: reportedChanges(claims),
    tests: checks,
    risks: risksOf(progress).slice(0, MOST_TEXTS).map(evidenceText),
    unverified: [...new Set(unchecked)].slice(0, MOST_TEXTS).map(evidenceText),
    review,
    candidate: { fingerprint, base_revision: workspace?.base ?? null },
    workspace: {
      preflight: failedPreflight ?? (workspace ? 'READY' : null),
      path: workspace?.root ?? null,
      recovery: recoveryOf(progress, workspace),
    },
    error: gravest ? { code: gravest.code, message: evidenceText(gravest.message) } : null,
  };
}

/** Redacts first, as a credential that was cut in two would not be found. */
export function evidenceText(text: string): string {
  return clip(redact(text), LONGEST_TEXT);
}

function executionOf(
  { trace }: Progress,
  { blockers }: Statuses,
): Evidence['summary']['execution'] {
  if (blockers[0]?.code === 'CANCELLED') return 'cancelled';
  if (blockers.some(({ code }) => ENGINE_FAILURES.includes(code))) return 'failed';
  return trace.length ? 'completed' : 'not_run';
}

function testsOf({ checks }: Progress): Evidence['summary']['tests'] {
  if (!checks.length) return 'not_run';
  return checks.every(({ passed }) => passed) ? 'passed' : 'failed';
}

function reportedChanges(claims: Claim[]): Evidence['changes'] {
  return claims
    .filter(({ field }) => field.startsWith(FILE_LIST))
    .slice(0, MOST_FILES)
    .map(({ field, claimed, state }) => ({
      path: claimed,
      reported_as: field.slice(FILE_LIST.length),
      state,
    }));
}

function risksOf({ grade, report }: Progress): string[] {
  const doubts = (grade?.findings ?? []).filter(
    ({ next, severity }) => next === 'review' && severity === 'warning',
  );
  return [...caveatsOf(grade), ...(report?.risks ?? []), ...doubts.map(({ code }) => code)];
}

/** Where the agent's changes can be found. Our own clone is reset for the next job. */
function recoveryOf(
  { changedFiles }: Progress,
  workspace: Workspace | undefined,
): Evidence['workspace']['recovery'] {
  if (!changedFiles.length) return 'none';
  return workspace?.kind === 'stable' ? 'patch' : 'in_place';
}
