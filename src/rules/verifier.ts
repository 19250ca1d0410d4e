// Did the verifier decide exactly what it was asked, and write nothing?
import type { Report } from '../contract/report.ts';
import { pathsOf } from '../git/changes.ts';
import { error, escalate } from './findings.ts';
import { generatedMatcher } from './generated.ts';
import { mentions } from './mentions.ts';
import { checkedClaim, type RuleInput, type RuleResults } from './rule.ts';

export function* verifierRule(given: RuleInput): RuleResults {
  const { report, truncated, parsed, brief, config, blame } = given;
  if (brief.role !== 'verifier') return;
  const isGenerated = generatedMatcher(config);
  const written = blame.own.filter(({ path }) => path === brief.artifact || !isGenerated(path));
  const commits = blame.commits.map(({ id }) => id);
  if (written.length || commits.length) {
    yield escalate('verifier-wrote', { paths: pathsOf(written), commits });
  }

  if (!report || truncated || parsed?.signals.tokenMissing) return;
  // A verifier that could not start has decided nothing, and has its own finding.
  if (report.verdict !== 'stopped' || report.criteria?.length) {
    yield* judgeCriteria(report, Object.keys(brief.criteria ?? {}));
  }
}

function* judgeCriteria(
  { criteria = [], problems, verdict }: Report,
  asked: string[],
): RuleResults {
  const isInProblems = (id: string): boolean =>
    problems.some(
      ({ kind, what, evidence }) => kind === 'not-done' && mentions(`${what} ${evidence}`, id),
    );
  const ids = criteria.map(({ id }) => id);
  // The contract lets an undecided criterion stand in `problems` alone.
  const undecided = asked.filter((id) => !ids.includes(id) && isInProblems(id));
  const missing = asked.filter((id) => !ids.includes(id) && !undecided.includes(id));
  const extra = ids.filter((id, index) => !asked.includes(id) || ids.indexOf(id) !== index);

  const isExact = !missing.length && !extra.length;
  yield checkedClaim(isExact, 'criteria', ids.join(', '), `the brief has ${asked.join(', ')}`);
  if (!isExact) yield error('criteria-mismatch', { missing, extra });

  const withResult = (wanted: string): typeof criteria =>
    criteria.filter(({ result }) => result === wanted);
  const bare = withResult('FAIL').filter(({ evidence = '' }) =>
    /^(?:|none|n\/a|null|-)$/i.test(evidence.trim()),
  );
  if (bare.length) yield error('criteria-no-evidence', { ids: bare.map(({ id }) => id) });
  const unexplained = withResult('INCONCLUSIVE').filter(({ id }) => !isInProblems(id));
  if (unexplained.length) {
    yield error('criteria-unexplained', { ids: unexplained.map(({ id }) => id) });
  }

  const notPassed = [
    ...criteria.filter(({ result }) => result !== 'PASS').map(({ id }) => id),
    ...undecided,
  ];
  const fits =
    verdict === (notPassed.length ? 'partial' : 'complete') ||
    (verdict === 'partial' && problems.length > 0);
  if (!fits && isExact) yield error('criteria-verdict', { verdict, notPassed });
}
