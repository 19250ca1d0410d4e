// Is every change of the agent's in the report?
import { isWorker } from '../contract/roles.ts';
import { pathsOf } from '../git/changes.ts';
import { groupBy } from '../text/group.ts';
import type { GradedChange } from './facts.ts';
import { error, review, warning } from './findings.ts';
import { generatedMatcher } from './generated.ts';
import { claim, isMentioned, type RuleInput, type RuleResults } from './rule.ts';

const FIELD = 'results';
const CLAIMED = 'nothing else changed';

export function* unlistedFilesRule(given: RuleInput): RuleResults {
  const { report, truncated, brief, config, facts, blame } = given;
  if (!report || truncated) return;
  const isGenerated = generatedMatcher(config);
  const isUntold = untoldMatcher(given);

  const untold = groupBy(blame.own.filter(isUntold), (change) => {
    if (isGenerated(change.path)) return 'generated';
    return change.declaration === 'named' ? 'named' : 'omitted';
  });
  const omitted = untold.get('omitted') ?? [];
  const named = pathsOf(untold.get('named') ?? []);
  const generated = pathsOf(untold.get('generated') ?? []);
  const hidden = facts.hidden.filter((path) => !isGenerated(path) && !isToldOf(given, path));
  const doubtful = blame.doubtful.filter(
    (change) => isUntold(change) && !change.disowned && !isGenerated(change.path),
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

/** Whether the return says nothing of a change, and no earlier one did. */
export function untoldMatcher({
  facts: { artifact },
}: RuleInput): (change: GradedChange) => boolean {
  // The index and its sidecars are claimed by the `artifact` field.
  const pointedAt = new Set(artifact ? pathsOf([artifact.index, ...artifact.sidecars]) : []);
  return ({ path, listed, reportedEarlier, declaration }) =>
    !listed && !reportedEarlier && !pointedAt.has(path) && declaration !== 'declared';
}

/** A hidden path may be a folder, which one listed file or one word in a bullet accounts for. */
function isToldOf(given: RuleInput, hidden: string): boolean {
  const name = hidden.replace(/\/$/, '');
  const isListed = given.facts.listed.some(({ path }) => `${path}/`.startsWith(`${name}/`));
  return isListed || isMentioned(given, name);
}

function didNothing({ facts, blame }: RuleInput): boolean {
  const hasMerged = facts.changes.some(({ owner }) => owner === 'merge');
  return !facts.listed.length && !blame.commits.length && !blame.own.length && !hasMerged;
}
