// Whose a change or a commit is, and why. docs/shared-trees.md gives the rules in words.
export const OWNERS = ['agent', 'other', 'merge', 'check', 'unknown'] as const;
export type Owner = (typeof OWNERS)[number];

export type Reason =
  /** The change came unaltered with a merge, pull or checkout, from outside the agent's own work. */
  | 'merged'
  /** A merge kept one side's version whole. That is a choice, unless it held the other's change. */
  | 'one-sided-merge'
  | 'listed'
  | 'own-commit'
  | 'others-commit'
  | 'unknown-commit'
  /** An edit tool's call, or a commit, is in that owner's transcript. */
  | 'transcript'
  /** A shell command seems to write it. That can accuse its agent, and clears no other. */
  | 'shell-command'
  | 'earlier-leg'
  | 'between-legs'
  /** The checks wrote it, in this grading or an earlier one. */
  | 'check-output'
  | 'stamped'
  | 'sibling-grade'
  | 'sibling-fence'
  /** Only the agent's `allow` covers it, but a sibling may have crossed its own fence. */
  | 'own-fence'
  | 'alone-in-tree'
  /** All of a range, a patch or a staged commit is its author's. */
  | 'whole-subject'
  /** When the file changed, the agent was running nothing that could write. */
  | 'agent-idle'
  /** The change would be the agent's, as nobody else was at work, but `not_mine` names it. */
  | 'disowned'
  | 'shared-tree'
  /** Nothing recorded the tree before the agent came. */
  | 'no-record';

export interface Ownership {
  owner: Owner;
  reason: Reason;
  /** Who else the evidence points to: the ids of siblings, or `PARENT`. */
  suspects?: string[];
}

export const PARENT = 'the parent';
