// The reviewer's brief, and the rule for its approval.
import type { Brief } from '../contract/brief.ts';
import type { Evidence } from '../contract/job-result.ts';
import type { Report } from '../contract/report.ts';
import { clip } from '../text/safe-text.ts';
import { evidenceText } from './evidence.ts';
import type { Plan } from './plan.ts';
import type { Blocker } from './status.ts';

const STRICT_CRITERIA = {
  C2: 'Every changed behaviour has a test that would fail without the change',
  C3: 'Nothing changed that the objective does not call for',
};

export function reviewBrief({ role, strict }: Plan): Brief {
  const subject =
    role === 'reviewer'
      ? 'The workspace meets the objective'
      : 'The change does what the objective asks, and breaks nothing';
  return { role: 'verifier', criteria: { C1: subject, ...(strict && STRICT_CRITERIA) } };
}

/** `faults` come from grading the reviewer's own return. Any of them makes the review inconclusive. */
export function reviewOf(
  plan: Plan,
  report: Report | undefined,
  faults: Blocker[],
): NonNullable<Evidence['review']> & { blockers: Blocker[] } {
  const evidence = (report?.criteria ?? [])
    .slice(0, 10)
    .map(({ id, result, evidence: text = '' }) => ({
      id: clip(id, 40),
      result,
      evidence: evidenceText(text),
    }));
  if (faults.length) return { verdict: 'inconclusive', evidence, blockers: faults };

  const failed = evidence.filter(({ result }) => result === 'FAIL');
  const hasPassed = (id: string): boolean =>
    evidence.some((each) => each.id === id && each.result === 'PASS');
  const asked = Object.keys(reviewBrief(plan).criteria ?? {});
  if (!failed.length && report?.verdict === 'complete' && asked.every(hasPassed)) {
    return { verdict: 'approved', evidence, blockers: [] };
  }
  const verdict = failed.length ? 'rejected' : 'inconclusive';
  const details = failed.map(({ id, evidence: text }) => `${id}: ${text}`);
  return {
    verdict,
    evidence,
    blockers: [
      {
        situation: 'incomplete',
        code: `REVIEW_${verdict.toUpperCase()}`,
        message: 'the reviewer did not approve',
        details,
      },
    ],
  };
}
