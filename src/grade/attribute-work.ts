// Gathers the evidence of who made each change in one worktree, and hands it to `owners/`.
import type { Brief } from '../contract/brief.ts';
import { territoryOf } from '../contract/fence.ts';
import type { Report } from '../contract/report.ts';
import { type Change, pathsOf } from '../git/changes.ts';
import { lookUpCommit } from '../observe/claims/commit.ts';
import { coveredBy, disownedMatcher, lookUpListedPaths } from '../observe/claims/listed-paths.ts';
import type { Observed } from '../observe/observe.ts';
import { observeWriters } from '../observe/other-writers.ts';
import { dispatchOf } from '../observe/subject.ts';
import { attribute } from '../owners/attribute.ts';
import type { OwnerEvidence } from '../owners/evidence.ts';
import type { GradedChange, Work } from '../rules/facts.ts';
import type { Occasion } from '../rules/occasion.ts';
import { declaredDeletions } from './declared-deletions.ts';
import type { GradeRequest } from './request.ts';

interface AttributionTerms extends Occasion {
  brief: Brief;
  report?: Report;
  /** Default: the report's `not_mine`. */
  disowned?: string[];
}

export async function attributeWork(
  observed: Observed,
  { subject, agents, transcript, parsed }: GradeRequest,
  { brief, report, owesReport, disowned = report?.not_mine }: AttributionTerms,
): Promise<Work> {
  const { comparison, history } = observed;
  const { root, store, now, legs } = comparison;
  const dispatch = dispatchOf(subject);
  const namesRef = (brief.branch ?? report?.branch ?? report?.pushed) !== undefined;
  const [listedPaths, claimedCommit, { writers, own, isOwnComplete }] = await Promise.all([
    lookUpListedPaths(observed, report),
    lookUpCommit(observed, report?.results.commit, namesRef),
    observeWriters(store.repository, { agents, dispatch, transcript }),
  ]);

  const traced = isOwnComplete ? own : undefined;
  const listed = coveredBy(listedPaths, observed.ignored);
  // Other agents' transcripts are read only if the agent's own leaves a doubt.
  const hasDoubt =
    [...observed.changes, ...observed.ignored].some(({ path }) => !own?.edited(path)) ||
    history.added.some((commit) => !own?.committed(commit)) ||
    history.dropped.length > 0 ||
    own?.discards === true;
  const text = parsed?.agentMessage.message ?? '';
  const [others, declarations] = await Promise.all([
    hasDoubt ? writers.readActivities() : [],
    declaredDeletions(observed, { text, listed, owesReport }),
  ]);
  const declared = [...declarations].flatMap(([path, how]) => (how === 'declared' ? path : []));
  const inThisRun = history.added.filter(({ id }) => !legs?.commitsOfOthers.has(id));
  const isDisowned = disownedMatcher(root, disowned);
  const overwritten = [...(legs?.overwritten ?? [])].filter((path) => !legs?.last.has(path));
  const exactBaseline = dispatch ? 'recorded' : 'whole';

  const evidence: OwnerEvidence = {
    baseline: comparison.isInferred ? 'inferred' : exactBaseline,
    hasRecord: dispatch !== undefined,
    mayHoldNewConfig: !dispatch && !comparison.subject.isPatch,
    broughtIn: observed.broughtIn,
    oneSided: new Set(inThisRun.flatMap(({ oneSided = [] }) => oneSided)),
    uncommitted: {
      before: new Set(pathsOf(comparison.uncommitted)),
      now: new Set(pathsOf(now.top.dirty)),
    },
    allow: territoryOf(brief),
    writers,
    own,
    isTraced: traced !== undefined && writers.isPersonsTree,
    others,
    lastAttempt: dispatch?.lastAttempt,
    earlierLegs: dispatch?.legs.flatMap((leg) => leg.own) ?? [],
    betweenLegs: new Set([...overwritten, ...(legs?.commitsOfOthers ?? [])]),
  };
  const { ownerOf, commits, rewriter } = attribute(history.added, evidence, {
    admitted: new Set(report ? [...listed, ...declared] : []),
    isDisowned,
    commit: claimedCommit.kind === 'found' ? claimedCommit.id : undefined,
  });

  const withOwner = <Kind extends Change>(change: Kind): Kind & GradedChange => ({
    ...change,
    ...ownerOf(change),
    listed: listed.has(change.path),
    disowned: isDisowned(change.path),
    declaration: declarations.get(change.path),
    reportedEarlier: legs?.sinceReport?.paths.has(change.path) === false,
  });
  return {
    ...observed,
    changes: observed.changes.map(withOwner),
    // Ignored files are compared with the last usable report, and not with the baseline.
    ignored: observed.ignored.map((change) => ({ ...withOwner(change), reportedEarlier: false })),
    siblings: writers.siblings,
    traced,
    own,
    others,
    commits,
    rewriter,
    listed: listedPaths,
    claimedCommit,
    stamps: writers.stamps,
    lastAttempt: dispatch?.lastAttempt,
  };
}
