// What the agent answers for. It ran the checks too, so a file that they write may be their doing.
import type { Reason } from '../contract/owner.ts';
import { pathsOf } from '../git/changes.ts';
import type { OwnedCommit } from '../owners/attribute.ts';
import { groupBy } from '../text/group.ts';
import type { GradedChange, JudgeInput } from './facts.ts';
import { fenceOf } from './fence-side.ts';

export interface Blame {
  own: GradedChange[];
  /** They may be the agent's. */
  doubtful: GradedChange[];
  /** The checks' output, which is no fault of anyone's. */
  output: GradedChange[];
  /** How far the checks explain a change. Listing it, or not, makes no difference to this. */
  checksExplain: (change: GradedChange) => 'wholly' | 'maybe' | 'no';
  /** Newest first. */
  commits: OwnedCommit[];
  /** Those that no usable report has told of yet. */
  unreportedCommits: OwnedCommit[];
  doubtfulCommits: OwnedCommit[];
}

/** These show that the agent itself wrote the file, whatever else did. */
const PROOFS: Reason[] = ['own-commit', 'transcript', 'shell-command', 'earlier-leg'];

export function blameFor({ brief, config, facts }: JudgeInput): Blame {
  const { now, legs } = facts.comparison;
  const untracked = new Set(pathsOf(now.top.dirty.filter(({ committed }) => !committed)));
  const sideOf = fenceOf(brief, config);

  const checksExplain: Blame['checksExplain'] = ({ path, owner, reason }) => {
    const isProven = owner === 'agent' && PROOFS.includes(reason);
    if (isProven || !facts.checks.rewritten.has(path)) return 'no';
    // They may only have reformatted a tracked file, or a setting in JSON.
    const mayBeOutput = path.endsWith('.json')
      ? sideOf(path) === 'inside'
      : sideOf(path) !== 'forbidden';
    return untracked.has(path) && mayBeOutput ? 'wholly' : 'maybe';
  };
  const groups = groupBy(facts.changes, (change) => {
    if (change.owner === 'other' || change.owner === 'merge') return 'others';
    if (change.listed) return 'own';
    const explained = checksExplain(change);
    if (change.owner === 'check' || explained === 'wholly') return 'output';
    return change.owner === 'agent' && explained === 'no' ? 'own' : 'doubtful';
  });

  const commits = facts.commits.filter(({ owner }) => owner === 'agent');
  return {
    own: groups.get('own') ?? [],
    doubtful: groups.get('doubtful') ?? [],
    output: groups.get('output') ?? [],
    checksExplain,
    commits,
    unreportedCommits: commits.filter(({ id }) => legs?.sinceReport?.commits.has(id) ?? true),
    doubtfulCommits: facts.commits.filter(
      ({ owner, reason }) => owner === 'unknown' && reason !== 'disowned',
    ),
  };
}
