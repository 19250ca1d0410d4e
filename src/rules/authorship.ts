// Was it the agent that did this? Where the owner of a change is not enough, the transcript decides.
import type { GitMove } from '../contract/agent.ts';
import { pathsOf } from '../git/changes.ts';
import type { GradedChange } from './facts.ts';
import type { RuleInput } from './rule.ts';

/**
 * Whether the agent may have moved HEAD, a branch, the stash or the index. Any script can run git,
 * so for a verdict any such command is enough. A receipt needs a git command in the transcript.
 */
export function mayHaveMoved(
  { facts: { traced }, givesVerdict }: RuleInput,
  move: GitMove,
): boolean {
  return !traced || traced.moves.has(move) || (givesVerdict && traced.ranCommands);
}

/**
 * Whether a loss in this file can be called the agent's doing. A receipt asks for more than the
 * owner: the person may have saved the file last, or have dropped a stash that the agent made.
 */
export function isSurelyTheAgents(change: GradedChange, given: RuleInput): boolean {
  const { path, owner, reason } = change;
  const { traced, ignored } = given.facts;
  if (!traced || given.givesVerdict || reason === 'alone-in-tree') return owner === 'agent';
  if (traced.changedWhileIdle(path)) return false;
  // No snapshot follows an ignored file, so only its absence shows that `git clean` took it.
  if (owner !== 'agent') return traced.wipes && !change.after && pathsOf(ignored).includes(path);
  if (traced.edited(path) || traced.shellWrote(path)) return true;
  // The agent may have committed a file that someone else wrote.
  if (reason === 'own-commit') return false;
  return reason !== 'shell-command' || traced.wipes;
}
