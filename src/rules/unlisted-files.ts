// Is every change of the agent's in the report?
import { isWorker } from '../contract/roles.ts';
import { pathsOf } from '../git/changes.ts';
import { groupBy } from '../text/group.ts';
import type { GradedChange } from './facts.ts';
import { error, review, warning } from './findings.ts';
import { generatedMatcher } from './generated.ts';
import { mentions } from './mentions.ts';
import { claim, type RuleInput, type RuleResults } from './rule.ts';

const FIELD = 'results';
const CLAIMED = 'nothing else changed';

export function* unlistedFilesRule(given: RuleInput): RuleResults {
  const { report, truncated, brief, config, facts, blame } = given;
  if (!report || truncated) return;
  const isGenerated = generatedMatcher(config);
  const isUnreported = unreportedMatcher(given);

  const unreported = groupBy(blame.own.filter(isUnreported), (change) => {
    if (isGenerated(change.path)) return 'generated';
    return change.declaration === 'named' ? 'named' : 'omitted';
  });
  const omitted = unreported.get('omitted') ?? [];
  const named = pathsOf(unreported.get('named') ?? []);
  const generated = pathsOf(unreported.get('generated') ?? []);
  const hidden = facts.hidden.filter((path) => !isGenerated(path) && !isAccountedFor(given, path));
  const doubtful = blame.doubtful.filter(
    (change) => isUnreported(change) && !change.disowned && !isGenerated(change.path),
  );

  // A verifier's writes have a graver finding of their own.
  if (brief.role !== 'verifier') {
    for (const [kind, changes] of groupBy(omitted, (change) => change.kind)) {
      yield error('file-unclaimed', { kind, paths: pathsOf(changes) });
    }
    if (named.length) {
      yield review('file-unclaimed', { kind: 'deleted', paths: named, onlyNamed: true });
    }
  }
  if (hidden.length) yield error('file-hidden', { paths: hidden });
  if (generated.length) yield warning('file-generated', { paths: generated });

  const missed = omitted.length + hidden.length;
  const open = doubtful.length + named.length;
  if (missed) yield claim('contradicted', FIELD, CLAIMED, `${missed} more changed`);
  else if (open) yield claim('unchecked', FIELD, CLAIMED, `${open} more changed`);
  else yield claim('confirmed', FIELD, CLAIMED, 'no other change of the agent');

  const isDone = isWorker(brief) && report.verdict === 'complete';
  if (isDone && didNothing(given) && !brief.allow_no_changes) yield review('no-changes');
}

/** Matches the changes that neither this return nor an earlier one reports. */
export function unreportedMatcher({
  facts: { artifact },
}: RuleInput): (change: GradedChange) => boolean {
  // The index and its sidecars are claimed by the `artifact` field.
  const pointedAt = new Set(artifact ? pathsOf([artifact.index, ...artifact.sidecars]) : []);
  return ({ path, listed, reportedEarlier, declaration }) =>
    !listed && !reportedEarlier && !pointedAt.has(path) && declaration !== 'declared';
}

/** A hidden path may be a folder. It is enough to list one file in it, or to name it in a bullet. */
function isAccountedFor({ parsed, facts }: RuleInput, hidden: string): boolean {
  const name = hidden.replace(/\/$/, '');
  const isListed = facts.listed.some(({ path }) => `${path}/`.startsWith(`${name}/`));
  return isListed || mentions(parsed?.agentMessage.message ?? '', name, facts.comparison.root);
}

function didNothing({ facts, blame }: RuleInput): boolean {
  const hasMerged = facts.changes.some(({ owner }) => owner === 'merge');
  return !facts.listed.length && !blame.commits.length && !blame.own.length && !hasMerged;
}
