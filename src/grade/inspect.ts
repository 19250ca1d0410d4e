// Gathers the facts that cost a process or a parser, and only where a change or a claim calls for them.
import { configuredChecks } from '../checks/select.ts';
import { type Change, mayHoldRename } from '../git/changes.ts';
import { type LineStats, measureChanges } from '../git/line-stats.ts';
import { lookUpPushed } from '../observe/claims/pushed.ts';
import { observeCommittedIgnored } from '../observe/harm/committed-ignored.ts';
import { observeDamage } from '../observe/harm/damaged.ts';
import { observeDiscarded, observeWiped } from '../observe/harm/wiped.ts';
import { observeIgnoredSources } from '../observe/ignored-sources.ts';
import { observeSuppressions } from '../observe/suppressions.ts';
import { observeRedefinitions } from '../observe/tests/check-definitions.ts';
import type { Details, GradingTerms, Work } from '../rules/facts.ts';
import { unreportedIn } from './own-changes.ts';

export async function inspect(work: Work, terms: GradingTerms): Promise<Details> {
  const { config, report, owesReport } = terms;
  const { comparison, changes, claimedCommit } = work;
  const { store, legs } = comparison;
  // A receipt shows each file's lines in place of a report's counts.
  const countsLines =
    !owesReport || Object.keys(report?.counts ?? {}).some((name) => name.startsWith('lines_'));
  const measure = (some: Change[]): Promise<LineStats> =>
    measureChanges(store, countsLines || mayHoldRename(some) ? some : []);
  const own = unreportedIn(changes);

  const ownCommits = work.commits.filter(
    ({ id, owner }) => owner === 'agent' && (legs?.sinceReport?.commits.has(id) ?? true),
  );
  const [stats, lastLegStats, redefined, suppressions, damaged, committedIgnored] =
    await Promise.all([
      measure(changes),
      legs && measure([...legs.last.values()]),
      observeRedefinitions(comparison, own, configuredChecks(config)),
      observeSuppressions(comparison, own),
      observeDamage(comparison, own, work.history),
      observeCommittedIgnored(comparison, ownCommits, changes),
    ]);
  const wiped = observeWiped(work, work.siblings);
  return {
    stats,
    lastLegStats,
    redefined,
    suppressions,
    damaged,
    committedIgnored,
    ignoredSources:
      claimedCommit.kind === 'found'
        ? await observeIgnoredSources(comparison, {
            changes: own,
            listed: work.listed,
            own: work.own,
          })
        : [],
    wiped: [...wiped, ...observeDiscarded(work, work, wiped)],
    pushed:
      report?.pushed === undefined ? undefined : await lookUpPushed(comparison, claimedCommit),
    done: await inspectDone(work, terms),
    artifact: await inspectArtifact(work, terms),
  };
}

async function inspectDone(
  { comparison, inputs }: Work,
  { brief }: GradingTerms,
): Promise<Details['done']> {
  if (!brief.done?.length) return [];
  const { lookUpDone } = await import('../observe/done.ts');
  const { store, now, subject } = comparison;
  return lookUpDone(brief.done, { store, now, isOnDisk: subject.isOnDisk, inputs });
}

async function inspectArtifact(
  { comparison }: Work,
  { brief, report }: GradingTerms,
): Promise<Details['artifact']> {
  if (brief.role !== 'discovery' || brief.artifact === undefined) return undefined;
  const { lookUpArtifact } = await import('../observe/claims/discovery.ts');
  return lookUpArtifact(comparison.root, brief.artifact, report?.artifact);
}
