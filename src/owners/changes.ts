// Whose change is it? The first line that fits decides, from the surest evidence to the least sure.
import type { Attempt, FileState } from '../contract/dispatch.ts';
import { isConfigPath } from '../contract/fence.ts';
import type { Owner, Ownership } from '../contract/owner.ts';
import type { Activity, Sibling } from '../contract/writers.ts';
import { type Change, pathsOf, stateMatcher } from '../git/changes.ts';
import { sameEntry } from '../git/entry.ts';
import { fencedFor, idsOf, isOpenToPeople, ownedBy, type OwnerEvidence } from './evidence.ts';

type Decision = (change: Change) => Ownership | undefined;

/** The paths that each owner's commits change. */
type Committed = Record<Exclude<Owner, 'merge' | 'check'>, Set<string>>;

export function changeAttributor(
  evidence: OwnerEvidence,
  committed: Committed,
): (change: Change) => Ownership {
  const directly = byDirectEvidence(evidence, committed);
  const indirectly = byCircumstance(evidence, committed.unknown);
  return (change) => directly(change) ?? indirectly(change);
}

function byDirectEvidence(evidence: OwnerEvidence, committed: Committed): Decision {
  const { own, others, uncommitted, isTraced } = evidence;
  const byEarlierChecks = byCheckOutput(evidence.lastAttempt);
  const isStamped = stateMatcher(evidence.writers.stamps);
  const isFromEarlierLeg = stateMatcher(evidence.earlierLegs);

  return (change) => {
    const { path, inside = path } = change;
    const isInNewCommit = Object.values(committed).some((paths) => paths.has(inside));
    const seemsOwn = own !== undefined && seemsWrittenBy(own, path, evidence);
    const editors = others.filter(({ edited }) => edited(path));
    const isContested =
      editors.length > 0 || others.some((each) => seemsWrittenBy(each, path, evidence));

    if (evidence.oneSided.has(path) && !isInNewCommit) return ownedBy('unknown', 'one-sided-merge');
    if (evidence.broughtIn.has(path) && !isInNewCommit) return ownedBy('merge', 'merged');
    if (evidence.betweenLegs.has(path)) return ownedBy('other', 'between-legs');
    // `git commit -a` takes in whatever others have edited meanwhile.
    const isSweptIn = isTraced && editors.length > 0 && !seemsOwn && !own?.edited(path);
    if (committed.agent.has(inside) && !isSweptIn) return ownedBy('agent', 'own-commit');
    const asCheckOutput = byEarlierChecks(change);
    if (asCheckOutput) return asCheckOutput;
    if (isStamped(change)) return ownedBy('other', 'stamped');
    if (own?.edited(path)) return ownedBy('agent', 'transcript');
    if (isFromEarlierLeg(change)) return ownedBy('agent', 'earlier-leg');
    if (seemsOwn) return ownedBy(isContested ? 'unknown' : 'agent', 'shell-command');
    if (editors.length) {
      // The parent edited the file, and later a script of the agent's may have written it again.
      const isWrittenOver =
        own?.couldHaveWritten(path) && editors.every((each) => each.changedSinceEdit(path));
      const who = editors.map((each) => each.who);
      return isWrittenOver
        ? ownedBy('unknown', 'shared-tree')
        : ownedBy('other', 'transcript', who);
    }
    const isInOthersCommitOnly =
      committed.other.has(inside) && !committed.unknown.has(inside) && !uncommitted.now.has(inside);
    return isInOthersCommitOnly ? ownedBy('other', 'others-commit') : undefined;
  };
}

/** For a file that is as the last grading's checks left it. One that was the agent's, or in doubt, stays so. */
function byCheckOutput(attempt?: Attempt): Decision {
  const pathsIn = (files: FileState[] = []): Set<string> => new Set(pathsOf(files));
  const [wasOwn, wasDoubtful] = [pathsIn(attempt?.changes), pathsIn(attempt?.doubtful)];
  const isOutput = stateMatcher(attempt?.check_output ?? []);
  return (change) => {
    if (!isOutput(change) || wasOwn.has(change.path)) return undefined;
    return ownedBy(wasDoubtful.has(change.path) ? 'unknown' : 'check', 'check-output');
  };
}

/** For a change that no commit or transcript explains: who could have made it? */
function byCircumstance(
  evidence: OwnerEvidence,
  inUnknownCommit: Set<string>,
): (change: Change) => Ownership {
  const { writers, allow, others, baseline } = evidence;
  const wasIdle = idleMatcher(evidence);
  const siblings = writers.siblings.map((sibling) => ({
    ...sibling,
    made: stateMatcher(sibling.attempt?.changes ?? []),
    mayHaveMade: mayHaveMadeMatcher(sibling, evidence),
  }));

  return (change) => {
    const { path, inside = path, kind } = change;
    const makers = siblings.filter(({ made }) => made(change));
    const suspects = siblings.filter(({ mayHaveMade }) => mayHaveMade(change));
    const fenced = fencedFor(path, suspects, allow);
    const isNewConfig = isConfigPath(path) && kind === 'created' && evidence.mayHoldNewConfig;

    if (makers.length) return ownedBy('other', 'sibling-grade', idsOf(makers));
    if (wasIdle(path)) return ownedBy('other', 'agent-idle');
    const running = fenced.filter(({ finished }) => !finished);
    if (running.length) return ownedBy('other', 'sibling-fence', idsOf(running));
    if (others.some((each) => seemsWrittenBy(each, path, evidence))) {
      return ownedBy('unknown', 'shell-command');
    }
    if (baseline === 'inferred' || isNewConfig) return ownedBy('unknown', 'no-record');
    if (baseline === 'whole') return ownedBy('agent', 'whole-subject');
    if (inUnknownCommit.has(inside)) return ownedBy('unknown', 'unknown-commit');
    if (!suspects.length && !isOpenToPeople(evidence)) return ownedBy('agent', 'alone-in-tree');
    const isOwnFence =
      suspects.length > 0 && allow?.(path) && !suspects.some((sibling) => sibling.allow?.(path));
    return ownedBy('unknown', isOwnFence ? 'own-fence' : 'shared-tree', idsOf(suspects));
  };
}

/** Whether the agent was running nothing that could write when a file changed. */
function idleMatcher({ isTraced, own, lastAttempt }: OwnerEvidence): (path: string) => boolean {
  // The checks of the last grading may have touched the file, which hides when it really changed.
  const suspected = new Set(
    pathsOf([lastAttempt?.changes ?? [], lastAttempt?.doubtful ?? []].flat()),
  );
  return (path) => isTraced && !own?.couldHaveWritten(path) && !suspected.has(path);
}

/** Whether a sibling may have made a change that no grade has found to be its own. */
function mayHaveMadeMatcher(
  sibling: Sibling,
  { others }: OwnerEvidence,
): (change: Change) => boolean {
  const { id, finished, attempt, confined, allow } = sibling;
  if (finished) {
    const [wasDoubtful, wasExcused] = [stateMatcher(attempt!.doubtful), excusedByFence(attempt!)];
    return (change) => wasDoubtful(change) || wasExcused(change);
  }
  const activity = others.find(({ who }) => who === id);
  return ({ path }) =>
    (!confined || allow?.(path) === true) && (activity?.couldHaveWritten(path) ?? true);
}

/** The changes that a grade let pass only because they lay in another agent's fence. */
function excusedByFence({ grade, snapshot }: Attempt): (change: Change) => boolean {
  const excused = new Set(
    pathsOf((grade.changes ?? []).filter(({ reason }) => reason === 'sibling-fence')),
  );
  const uncommitted = new Map(snapshot.top.dirty.map(({ path, disk }) => [path, disk]));
  return ({ path, after }) =>
    excused.has(path) && (!uncommitted.has(path) || sameEntry(uncommitted.get(path)!, after));
}

function seemsWrittenBy(activity: Activity, path: string, { uncommitted }: OwnerEvidence): boolean {
  const isDiscarded = uncommitted.before.has(path) && !uncommitted.now.has(path);
  return activity.shellWrote(path) || (activity.discards && isDiscarded);
}
