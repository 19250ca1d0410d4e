import { type CheckOutcome, resultOf } from '../checks/outcome.ts';
import type { CheckResult, Grade } from '../contract/grade.ts';
import type { AgentActivity, Receipt, ReceiptFile } from '../contract/receipt.ts';
import type { Change } from '../git/changes.ts';
import type { Judgement } from '../rules/judge.ts';
import { wordFinding } from './findings/catalog.ts';

/** The grade as it is stored, and as `--json` prints it. */
export function publishGrade(
  judgement: Judgement,
  about: Pick<Grade, 'dispatch' | 'agent_id' | 'usage'>,
): Grade {
  const { status, outcome, gate, next, findings, claims, changes, checks, report } = judgement;
  return {
    schema_version: 1,
    status,
    outcome,
    gate,
    next,
    findings: findings.map(wordFinding),
    claims,
    changes: changes.map(({ path, kind, owner, reason }) => ({ path, kind, owner, reason })),
    checks: checks.map(publishCheck),
    report: report ?? null,
    baseline: judgement.baseline,
    ...about,
  };
}

export function publishCheck(outcome: CheckOutcome): CheckResult {
  const { run, atBaseline } = outcome;
  const { name, durationMs, results, reused = false } = run;
  const failures = results?.failures ?? [];
  return {
    name,
    result: resultOf(outcome),
    duration_ms: durationMs,
    tests: results?.totals[0] ?? null,
    failing: failures.map((failure) => failure.name),
    newly_failing: (atBaseline?.newFailures ?? failures).map((failure) => failure.name),
    reused,
  };
}

export function publishReceipt(
  { work }: Judgement,
  grade: Grade,
  activity?: AgentActivity,
): Receipt {
  const { gate, checks, findings, baseline, dispatch } = grade;
  const fileOf = ({ path, kind }: Change): ReceiptFile => {
    const lines = work.stats.lines.get(path);
    return { path, change: kind, ...(lines && { added: lines.added, removed: lines.removed }) };
  };
  return {
    schema_version: 1,
    files: work.own.map(fileOf),
    unattributed: work.doubtful.map(fileOf),
    commits: work.commits.map(({ id }) => id),
    subjects: Object.fromEntries(work.commits.map(({ id, subject }) => [id, subject])),
    gate,
    checks,
    findings,
    ...(activity && { activity }),
    baseline,
    dispatch,
  };
}
