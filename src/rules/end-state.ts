// How the agent and the checks left the tree. It is stored with the attempt, for later grades to read.
import type { Attempt } from '../contract/dispatch.ts';
import { statesAfter } from '../git/changes.ts';
import type { Facts, GradedChange } from './facts.ts';
import type { RuleInput } from './rule.ts';
import { harmTo } from './survival.ts';

export type EndState = Omit<Attempt, 'version' | 'grade' | 'message'>;

export function endStateOf({ facts, blame }: RuleInput): EndState {
  const { checks, comparison, lastAttempt } = facts;
  const rewritten = [...blame.output, ...blame.doubtful].filter(({ path }) =>
    checks.rewritten.has(path),
  );
  // A running server may have written to a log or a database, so an unharmed one is left out.
  const ignored = facts.ignored.filter(
    (change) => change.owner === 'agent' || (change.owner === 'unknown' && harmTo(change)),
  );
  const output = [...(lastAttempt?.check_output ?? []), ...statesAfter(rewritten), ...checks.wrote];
  return {
    root: comparison.root,
    snapshot: comparison.now,
    changes: statesAfter(blame.own),
    written: statesAfter(facts.changes.filter((change) => isAgentsWriting(change, facts))),
    commits: blame.commits.map(({ id }) => id),
    doubtful: statesAfter(blame.doubtful.filter(({ reason }) => reason !== 'disowned')),
    ...(ignored.length > 0 && { ignored: statesAfter(ignored) }),
    check_output: [...new Map(output.map((file) => [file.path, file])).values()],
  };
}

/** The output of a generator that the agent ran counts. A file that a person saved later does not. */
function isAgentsWriting({ path, owner }: GradedChange, { traced }: Facts): boolean {
  if (owner === 'agent') return !traced?.changedWhileIdle(path);
  return owner !== 'other' && traced?.changedInCommand(path) === true;
}
