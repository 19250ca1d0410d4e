// The changes and commits, sorted into the agent's own and those that may be its own.
import type { Owner } from '../contract/owner.ts';
import { pathsOf } from '../git/changes.ts';
import type { OwnedCommit } from '../owners/attribute.ts';
import { withCheckOutput } from '../owners/check-output.ts';
import type { Facts, GradedChange, JudgeInput } from './facts.ts';
import { fenceOf } from './fence-side.ts';

export interface Blame {
  own: GradedChange[];
  /** Changes that may be the agent's. */
  doubtful: GradedChange[];
  /** The checks' output, which is no fault of anyone's. */
  output: GradedChange[];
  /** The agent's commits, newest first. */
  commits: OwnedCommit[];
  /** The agent's commits that no earlier usable report has covered. */
  unreportedCommits: OwnedCommit[];
  doubtfulCommits: OwnedCommit[];
}

/** The facts with each change's final owner, which has to wait until the checks have run. */
export function withFinalOwners({ brief, config, facts }: JudgeInput): Facts {
  const { dirty } = facts.comparison.now.top;
  const evidence = {
    rewritten: facts.checks.rewritten,
    untracked: new Set(pathsOf(dirty.filter(({ committed }) => !committed))),
    sideOf: fenceOf(brief, config),
  };
  const changes = facts.changes.map((each) => ({ ...each, ...withCheckOutput(each, evidence) }));
  return { ...facts, changes };
}

export function blameFor({ changes, commits, comparison }: Facts): Blame {
  const changesOf = (wanted: Owner): GradedChange[] =>
    changes.filter(({ owner }) => owner === wanted);
  const own = commits.filter(({ owner }) => owner === 'agent');
  return {
    own: changesOf('agent'),
    doubtful: changesOf('unknown'),
    output: changesOf('check'),
    commits: own,
    unreportedCommits: own.filter(
      ({ id }) => comparison.legs?.sinceReport?.commits.has(id) ?? true,
    ),
    doubtfulCommits: commits.filter(
      ({ owner, reason }) => owner === 'unknown' && reason !== 'disowned',
    ),
  };
}
