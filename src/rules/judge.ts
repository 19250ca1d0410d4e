// The one judge. Every front end gets its verdict from here.
import type { CheckOutcome } from '../checks/outcome.ts';
import type { Grade, Next } from '../contract/grade.ts';
import type { Report } from '../contract/report.ts';
import type { LineStats } from '../git/line-stats.ts';
import type { OwnedCommit } from '../owners/attribute.ts';
import { blameFor, withFinalOwners } from './blame.ts';
import { type EndState, endStateOf } from './end-state.ts';
import type { GradedChange, JudgeInput } from './facts.ts';
import type { RuleFinding } from './findings.ts';
import { RULES } from './index.ts';
import { withQuiet } from './quiet.ts';
import type { RuleInput } from './rule.ts';

/** A grade with exact values, before anything is worded, escaped or cut. */
export interface Judgement extends Pick<
  Grade,
  'status' | 'outcome' | 'gate' | 'next' | 'claims' | 'baseline'
> {
  findings: RuleFinding[];
  changes: GradedChange[];
  checks: CheckOutcome[];
  report?: Report;
  /** For a receipt: the work since the agent was last heard from. */
  work: { own: GradedChange[]; doubtful: GradedChange[]; commits: OwnedCommit[]; stats: LineStats };
  left: EndState;
}

/** From the mildest to the gravest. */
export const NEXT_STEPS: Next[] = ['accept', 'review', 'resume', 'redispatch', 'escalate'];
const SEVERITIES: RuleFinding['severity'][] = ['error', 'warning', 'note'];

export function judge(input: JudgeInput): Judgement {
  const { parsed, report } = input;
  const facts = withFinalOwners(input);
  const truncated = parsed?.signals.truncated === true || parsed?.agentMessage.cutOff !== undefined;
  const given = { ...input, facts, truncated, blame: blameFor(facts) };

  const results = RULES.flatMap((rule) => [...rule(given)]);
  const raised = withoutNeedless(results.filter((result) => 'code' in result));
  const findings = withQuiet(raised, given).sort(gravestFirst);
  return {
    status: findings.some(({ severity }) => severity === 'error') ? 'unusable' : 'usable',
    outcome: outcomeOf(given),
    gate: facts.checks.gate,
    next: NEXT_STEPS.findLast((step) => findings.some(({ next }) => next === step)) ?? 'accept',
    findings,
    claims: results.filter((result) => 'state' in result),
    changes: facts.changes,
    checks: facts.checks.outcomes,
    report,
    baseline: facts.comparison.baseline,
    work: {
      own: given.blame.own.filter(isUnreported),
      doubtful: given.blame.doubtful.filter(isUnreported),
      commits: given.blame.unreportedCommits,
      stats: facts.lastLegStats ?? facts.stats,
    },
    left: endStateOf(given),
  };
}

/** An unconfirmed claim needs a finding of its own only if nothing else withholds `accept`. */
function withoutNeedless(findings: RuleFinding[]): RuleFinding[] {
  const others = findings.filter(({ code }) => code !== 'claim-unconfirmed');
  return others.some(({ next }) => next !== 'accept') ? others : findings;
}

function isUnreported({ reportedEarlier }: GradedChange): boolean {
  return !reportedEarlier;
}

function gravestFirst(a: RuleFinding, b: RuleFinding): number {
  const bySeverity = SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
  return bySeverity || NEXT_STEPS.indexOf(b.next) - NEXT_STEPS.indexOf(a.next);
}

function outcomeOf({ parsed, report, truncated }: RuleInput): Grade['outcome'] {
  if (parsed?.signals.stopped) return 'stopped';
  if (truncated && parsed?.block.kind !== 'absent') return 'truncated';
  return report?.verdict ?? 'none';
}
