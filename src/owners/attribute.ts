// Owners are decided in this folder alone, in three steps: by the evidence (`changes.ts` and
// `commits.ts`), by the report's lists (`report.ts`), and by the files that the checks write (`check-output.ts`).
import type { Owner, Ownership, Reason } from '../contract/owner.ts';
import type { Change } from '../git/changes.ts';
import type { AddedCommit } from '../git/history.ts';
import { changeAttributor } from './changes.ts';
import { ownerOfCommit, ownerOfRewrite } from './commits.ts';
import type { OwnerEvidence } from './evidence.ts';
import { changeWithReport, commitWithReport, type ReportedOwners } from './report.ts';

export type OwnedChange = Change & Ownership;
export type OwnedCommit = AddedCommit & Ownership;

export interface Attribution {
  ownerOf: (change: Change) => Ownership;
  /** Newest first. */
  commits: OwnedCommit[];
  /** Who rewrote the branch, if it was rewritten. */
  rewriter: Ownership;
}

/**
 * A commit with one of these reasons says nothing of who wrote its files: a person may commit the
 * agent's work while the agent is idle. The files are judged one by one.
 */
const PROVE_NOTHING: Reason[] = ['disowned', 'sibling-fence', 'agent-idle'];

export function attribute(
  added: AddedCommit[],
  evidence: OwnerEvidence,
  reported: ReportedOwners,
): Attribution {
  const commits = added.map((commit) => ({
    ...commit,
    ...commitWithReport(commit, ownerOfCommit(commit, evidence), reported, evidence),
  }));
  const inCommitOf = (wanted: Owner): Set<string> =>
    new Set(
      commits.flatMap(({ owner, reason, paths }) =>
        owner === wanted && !PROVE_NOTHING.includes(reason) ? paths : [],
      ),
    );
  const byEvidence = changeAttributor(evidence, {
    agent: inCommitOf('agent'),
    other: inCommitOf('other'),
    unknown: inCommitOf('unknown'),
  });
  return {
    ownerOf: (change) => changeWithReport(change.path, byEvidence(change), reported, evidence),
    commits,
    rewriter: ownerOfRewrite(evidence),
  };
}
