// Blanks credentials in a grade's free text. Paths, shas and names stay exact: a password may well
// be a word such as `postgres`.
import type { Grade } from '../contract/grade.ts';
import type { Report } from '../contract/report.ts';
import { Redactor } from '../text/redact.ts';

const EXACT_FIELD =
  /^(?:results(?:\.(?:files_\w+|commit|gate))?|files_deleted|not_mine|verdict|branch|worktree|artifact)$/;

export function redactGrade(grade: Grade): Grade {
  const { findings, claims, report } = grade;
  const redactor = new Redactor();
  const unlessExact = <Value>(field: string, value: Value): Value =>
    EXACT_FIELD.test(field) ? value : redactor.all(value);
  const fields = Object.entries(report ?? {}).map(([key, value]) => [key, unlessExact(key, value)]);
  return {
    ...grade,
    findings: findings.map((finding) => {
      const { claimed, found, fix, message, log } = finding;
      return { ...finding, ...redactor.all({ claimed, found, fix, message, log }) };
    }),
    claims: claims.map(({ claimed, found, ...claim }) => ({
      ...claim,
      ...unlessExact(claim.field, { claimed, found }),
    })),
    report: report && (Object.fromEntries(fields) as Report),
  };
}
