// Whose commit is it? The first line that fits decides.
import type { Ownership } from '../contract/owner.ts';
import type { Sibling } from '../contract/writers.ts';
import type { AddedCommit } from '../git/history.ts';
import { fencedFor, idsOf, isOpenToPeople, ownedBy, type OwnerEvidence } from './evidence.ts';

export function ownerOfCommit(commit: AddedCommit, evidence: OwnerEvidence): Ownership {
  const { id, origin } = commit;
  const { own, others, writers } = evidence;
  const isGradedAsTheirs = ({ attempt }: Sibling): boolean =>
    attempt?.commits.includes(id) ?? false;

  if (origin === 'older') return ownedBy('merge', 'merged');
  if (origin === 'outside' && !own?.committed(commit)) return ownedBy('merge', 'merged');
  if (evidence.baseline === 'whole') return ownedBy('agent', 'whole-subject');
  if (evidence.betweenLegs.has(id)) return ownedBy('other', 'between-legs');
  if (own?.committed(commit)) return ownedBy('agent', 'transcript');
  if (origin !== 'here' && writers.neighbours.some(isGradedAsTheirs)) {
    return ownedBy('merge', 'merged');
  }
  const graded = writers.siblings.filter(isGradedAsTheirs);
  if (graded.length) return ownedBy('other', 'sibling-grade', idsOf(graded));
  const committers = others.filter(({ committed }) => committed(commit)).map(({ who }) => who);
  if (committers.length) return ownedBy('other', 'transcript', committers);
  return byCircumstance(commit, evidence);
}

function byCircumstance({ paths, origin }: AddedCommit, evidence: OwnerEvidence): Ownership {
  const { writers, allow, own, isTraced, lastAttempt } = evidence;
  const atWork = writers.siblings.filter(({ finished, confined }) => !finished && !confined);

  // After an earlier grading, the commit may be from a leg that `own` no longer covers.
  if (isTraced && !own?.ranCommands && !lastAttempt) return ownedBy('other', 'agent-idle');
  const fenced = paths.map((path) => fencedFor(path, atWork, allow));
  if (paths.length && fenced.every((siblings) => siblings.length)) {
    return ownedBy('other', 'sibling-fence', idsOf([...new Set(fenced.flat())]));
  }
  if (evidence.baseline === 'inferred' && !evidence.hasRecord) {
    return ownedBy('unknown', 'no-record');
  }

  const mayBeFromElsewhere =
    origin === 'unclear' || (origin === 'new-worktree' && writers.neighbours.length > 0);
  const isAlone = !isOpenToPeople(evidence) && !atWork.length && !mayBeFromElsewhere;
  return isAlone ? ownedBy('agent', 'alone-in-tree') : ownedBy('unknown', 'shared-tree');
}

/** Who took commits out of the branch's history. The answer matters only if some are gone. */
export function ownerOfRewrite(evidence: OwnerEvidence): Ownership {
  const { writers, own, others, isTraced } = evidence;
  const isShared = isOpenToPeople(evidence) || writers.siblings.some(({ confined }) => !confined);
  if (!isShared) return ownedBy('agent', 'alone-in-tree');
  if (isTraced && !own?.ranCommands) return ownedBy('other', 'agent-idle');
  const ranRewrite = !isTraced || own?.moves.has('history');
  if (ranRewrite && own?.madeCommits) return ownedBy('agent', 'shell-command');

  const isOthers = own !== undefined && others.some(({ madeCommits }) => madeCommits);
  return isOthers ? ownedBy('other', 'transcript') : ownedBy('unknown', 'shared-tree');
}
