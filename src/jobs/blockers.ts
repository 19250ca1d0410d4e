// Translates a grade into the blockers of a job or a patch. It makes no judgement of its own.
import type { Graded } from '../api/grade.ts';
import { type CheckOutcome, gateOf } from '../checks/outcome.ts';
import type { Finding, Grade } from '../contract/grade.ts';
import type { JobResult } from '../contract/job-result.ts';
import type { Code } from '../rules/findings.ts';
import type { Judgement } from '../rules/judge.ts';
import { someOf } from '../text/safe-text.ts';
import { type Blocker, NEEDS_REVIEW } from './status.ts';

type Author = 'worker' | 'reviewer' | 'patch';

const FILE_MISMATCHES: Code[] = ['file-missing', 'file-unchanged', 'file-unclaimed'];
/** Findings that give `review`, but for which a job has a more exact status than NEEDS_REVIEW. */
const WITH_OWN_STATUS: Code[] = [
  'work-partial',
  'no-changes',
  'gate-red',
  'gate-unchecked',
  'check-no-result',
];

/** Findings that give `review`, but let a job pass. The summary and the evidence show them. */
const CAVEATS: Code[] = ['check-flaky', 'test-rewritten'];

export function caveatsOf(grade?: Grade): string[] {
  const caveats = grade?.findings.filter(({ code }) => CAVEATS.includes(code as Code));
  return caveats?.map(({ found }) => `returnslip: ${found}`) ?? [];
}

export function blockersOf({ grade, judgement }: Graded, author: Author): Blocker[] {
  const undecided = judgement.checks.filter((outcome) => !isDecided(outcome));
  return [
    ...(grade.status === 'unusable' ? [faultOf(grade, author)] : []),
    ...undecided.map(({ run, why }): Blocker => ({
      situation: 'faulted',
      code: 'UNGRADED',
      message: `the check ${run.name} gave no result: ${why}`,
    })),
    // A reviewer says `partial` to withhold its approval, which review.ts turns into a blocker.
    ...(grade.status === 'usable' && author !== 'reviewer' ? doubtsOf(grade) : []),
  ];
}

/** A check that timed out or could not start has neither passed nor failed. */
export function checksOf({ checks }: Judgement): JobResult['checks'] {
  return checks
    .filter(isDecided)
    .map((outcome) => ({ check: outcome.run.name, passed: gateOf(outcome) === 'pass' }));
}

function isDecided(outcome: CheckOutcome): boolean {
  return gateOf(outcome) !== 'unchecked';
}

function faultOf({ outcome, findings }: Grade, author: Author): Blocker {
  const errors = findings.filter(({ severity }) => severity === 'error');
  const codes = codesOf(errors).filter((code) => code !== 'report-truncated');
  const blocker = (situation: Blocker['situation'], code: string, message: string): Blocker => ({
    situation,
    code,
    message,
    details: detailsOf(errors),
  });

  if (author === 'patch') {
    const code = codes.includes('fence-crossed') ? 'FENCE_CROSSED' : 'PATCH_UNUSABLE';
    return blocker('faulted', code, `the patch is unusable: ${someOf(codes)}`);
  }
  if (codes.includes('verifier-wrote')) {
    return blocker('faulted', 'REVIEWER_WROTE', 'the reviewer changed the candidate');
  }
  if (outcome === 'stopped') {
    return blocker('stopped', 'AGENT_STOPPED', 'the agent could not start');
  }
  if (!codes.length) return blocker('incomplete', 'TRUNCATED', 'the run was cut off');
  const isMismatch = FILE_MISMATCHES.some((code) => codes.includes(code));
  const code = isMismatch ? 'WORKSPACE_EVIDENCE_MISMATCH' : 'REPORT_UNUSABLE';
  return blocker('faulted', code, `the ${author}'s return is unusable: ${someOf(codes)}`);
}

function doubtsOf({ findings }: Grade): Blocker[] {
  const partial = findings.filter(({ code }) => code === 'work-partial');
  const doubts = findings.filter(
    ({ next, code }) =>
      next === 'review' && ![...WITH_OWN_STATUS, ...CAVEATS].includes(code as Code),
  );
  const blockers: Blocker[] = [];
  if (partial.length) {
    const details = partial.map(({ found }) => found);
    blockers.push({
      situation: 'incomplete',
      code: 'PARTIAL',
      message: 'the worker did not finish',
      details,
    });
  }
  if (doubts.length) {
    const message = `the change needs a review: ${someOf(codesOf(doubts))}`;
    blockers.push({
      situation: 'incomplete',
      code: NEEDS_REVIEW,
      message,
      details: detailsOf(doubts),
    });
  }
  return blockers;
}

function codesOf(findings: Finding[]): string[] {
  return [...new Set(findings.map(({ code }) => code))];
}

function detailsOf(findings: Finding[]): string[] {
  return findings.slice(0, 10).map(({ message }) => message);
}
