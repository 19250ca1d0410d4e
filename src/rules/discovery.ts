// Is the artifact there, finished, and this run's own answer to the question that was asked?
import { pathsOf, stateMatcher } from '../git/changes.ts';
import type { ArtifactFacts } from '../observe/claims/discovery.ts';
import { groupBy } from '../text/group.ts';
import type { Facts } from './facts.ts';
import { error, redispatch, review, reviewNote } from './findings.ts';
import { checkedClaim, type RuleInput, type RuleResults } from './rule.ts';

const REQUIRED = ['persistence', 'artifact', 'sidecars'] as const;

export function* discoveryRule(given: RuleInput): RuleResults {
  const { report, truncated, facts, parsed } = given;
  if (!report || parsed?.signals.stopped || !facts.artifact) return;
  yield* judgeEcho(given);
  if (truncated) return;

  const { persistence, verification, coverage } = report;
  if (persistence === 'failed' || persistence === 'by-value') {
    return yield error('artifact-not-written', { index: facts.artifact.index.path });
  }
  const absent = REQUIRED.filter((field) => report[field] === undefined);
  if (absent.length) yield error('role-field-missing', { fields: absent });
  for (const [where, value] of [
    ['the report', verification],
    ['the index', ownVerification(facts, facts.artifact)],
  ] as const) {
    if (value !== undefined && value.toLowerCase() !== 'pending') {
      yield error('artifact-self-verified', { where, value });
    }
  }
  if (coverage === 'partial') yield reviewNote('coverage-partial');

  const faults = [...judgeFiles(given, facts.artifact)];
  yield* faults;
  const isSound = !faults.some((result) => 'severity' in result && result.severity === 'error');
  if (persistence) {
    yield checkedClaim(isSound, 'persistence', persistence, isSound ? 'written' : 'not whole');
  }
  yield* judgePointers(given, facts.artifact);
}

/** The index's `verification`, unless `returnslip stamp` wrote it and not the agent. */
function ownVerification({ changes, stamps }: Facts, artifact: ArtifactFacts): string | undefined {
  const index = changes.find(({ path }) => path === artifact.index.path);
  return index && stateMatcher(stamps)(index) ? undefined : artifact.verification;
}

/** The report has to repeat the brief's `scope` or `topic`. */
function* judgeEcho({ report, brief, truncated }: RuleInput): RuleResults {
  const asked = brief.scope ?? brief.topic;
  if (asked === undefined) return;
  const field = brief.scope === undefined ? 'topic_as_received' : 'scope_as_received';
  const echo = report?.[field] ?? report?.scope_as_received ?? report?.topic_as_received;
  if (echo === undefined) {
    if (!truncated) yield error('role-field-missing', { fields: [field] });
    return;
  }
  // YAML folds lines, and the host puts a backslash into any text that looks like one of its tags.
  const plain = (text: string): string =>
    text.normalize().replaceAll('<\\', '<').replace(/\s+/g, ' ').trim();
  const agrees = plain(echo) === plain(asked);
  yield checkedClaim(agrees, field, echo, asked);
  if (!agrees) yield redispatch('echo-mismatch', { field, echo, asked });
}

function* judgeFiles(
  { facts }: RuleInput,
  { index, sidecars, inProgress, deadCitations }: ArtifactFacts,
): RuleResults {
  const parts = index.state === 'present' ? [index, ...sidecars] : [index];
  for (const [state, group] of groupBy(parts, (part) => part.state)) {
    if (state !== 'present') yield error('artifact-missing', { paths: pathsOf(group), state });
  }
  if (index.state !== 'present') return;
  if (inProgress) yield error('artifact-unfinished', { index: index.path });
  if (!sidecars.length) yield error('artifact-no-sidecars', { index: index.path });

  const rewritten = new Set(
    pathsOf(facts.changes.filter(({ before, after }) => before?.oid !== after?.oid)),
  );
  const stale = parts.filter(({ path, state }) => state === 'present' && !rewritten.has(path));
  if (stale.length) yield error('artifact-stale', { paths: pathsOf(stale) });
  if (deadCitations.length) yield review('citation-dead', { citations: deadCitations });
}

function* judgePointers(
  { report }: RuleInput,
  { index, sidecars, pointsAtIndex }: ArtifactFacts,
): RuleResults {
  if (report?.artifact !== undefined) {
    yield checkedClaim(pointsAtIndex, 'artifact', report.artifact, index.path);
    if (!pointsAtIndex) {
      yield error('artifact-elsewhere', { claimed: report.artifact, index: index.path });
    }
  }
  if (report?.sidecars === undefined || index.state !== 'present') return;
  const agrees = report.sidecars === sidecars.length;
  yield checkedClaim(agrees, 'sidecars', report.sidecars, String(sidecars.length));
  if (!agrees) {
    yield error('sidecars-mismatch', { claimed: report.sidecars, found: sidecars.length });
  }
}
