// How a report changes owners. It can admit to a change, but can never pass one to another writer.
import type { PathMatcher } from '../contract/fence.ts';
import type { Ownership, Reason } from '../contract/owner.ts';
import type { AddedCommit } from '../git/history.ts';
import { idsOf, ownedBy, type OwnerEvidence } from './evidence.ts';

export interface ReportedOwners {
  /** The paths that the file lists cover, and the deletions that the prose declares. */
  admitted: ReadonlySet<string>;
  /** From `not_mine`. */
  isDisowned: PathMatcher;
  /** The full id of `results.commit`. */
  commit?: string;
}

/** Someone else wrote the file last, on top of the agent's own version. */
const WRITTEN_OVER: Reason[] = ['between-legs', 'stamped', 'check-output'];
/** The change is the agent's only because no other writer is known. */
const BY_ELIMINATION: Reason[] = ['alone-in-tree', 'whole-subject'];

export function changeWithReport(
  path: string,
  found: Ownership,
  { admitted, isDisowned }: ReportedOwners,
  evidence: OwnerEvidence,
): Ownership {
  if (admitted.has(path)) {
    const mayAdmit =
      found.owner === 'unknown' ||
      WRITTEN_OVER.includes(found.reason) ||
      mayBeChildsWork(found, evidence);
    return mayAdmit ? ownedBy('agent', 'listed') : found;
  }
  return isDisowned(path) && BY_ELIMINATION.includes(found.reason)
    ? ownedBy('unknown', 'disowned')
    : found;
}

export function commitWithReport(
  { id, paths }: AddedCommit,
  found: Ownership,
  { admitted, isDisowned, commit }: ReportedOwners,
  evidence: OwnerEvidence,
): Ownership {
  const holdsOnly = (matches: PathMatcher): boolean => paths.length > 0 && paths.every(matches);
  if (id === commit) {
    const mayAdmit = found.owner === 'unknown' || mayBeChildsWork(found, evidence);
    return mayAdmit && found.reason !== 'between-legs' ? ownedBy('agent', 'listed') : found;
  }
  if (found.reason === 'alone-in-tree' && holdsOnly(isDisowned)) {
    return ownedBy('unknown', 'disowned');
  }
  // A report gives only its last sha. An earlier commit of listed files alone is the agent's too.
  const mayHaveCommitted = evidence.own?.madeCommits ?? true;
  const isAdmitted = mayHaveCommitted && holdsOnly((path) => admitted.has(path));
  return found.reason === 'shared-tree' && isAdmitted ? ownedBy('agent', 'listed') : found;
}

/** An agent that has briefed agents of its own may report their work as its own. */
function mayBeChildsWork({ owner, suspects = [] }: Ownership, { writers }: OwnerEvidence): boolean {
  const children = idsOf(writers.siblings.filter(({ isChild }) => isChild));
  return owner === 'other' && children.length > 0 && suspects.every((id) => children.includes(id));
}
