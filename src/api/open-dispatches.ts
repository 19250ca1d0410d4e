// Finds the dispatch that an agent belongs to, when it calls `run-checks` without naming one.
import type { Repository } from '../git/repository.ts';
import { type Dispatch, readDispatch } from '../store/dispatch.ts';
import { type Log, readEachLog } from '../store/log.ts';

/** `polled` has a receipt, whose caller may have ended the run or may only have been looking. */
type State = 'open' | 'polled' | 'closed';

/** The dispatches whose agent may be at work in this worktree, newest first. */
export function openDispatches(repository: Repository, { isJob }: { isJob: boolean }): Log[] {
  const { values } = readEachLog(
    repository,
    (log) => {
      const state = stateOf(log);
      const start = state === 'closed' ? undefined : log.latest('start');
      return start ? [{ log, state, isHere: start.root === repository.root }] : [];
    },
    { turns: false },
  );
  // A polled dispatch is taken to have ended once a newer one has begun.
  const open = values
    .flat()
    .sort((a, b) => b.log.entries[0]!.at - a.log.entries[0]!.at)
    .filter(({ state }, at) => state === 'open' || at === 0);
  const here = open.filter(({ isHere }) => isHere).map(({ log }) => log);
  if (here.length || isJob) return here;
  return open.map(({ log }) => log).filter((log) => mayWorkIn(readDispatch(log), repository));
}

/** True of the dispatch's own tree, and of a worktree made since it began, perhaps by its agent. */
export function mayWorkIn({ root, landmarks }: Dispatch, repository: Repository): boolean {
  const isNewWorktree =
    repository.gitDir !== repository.commonDir &&
    !landmarks.worktrees.some((each) => each.root === repository.root);
  return root === repository.root || isNewWorktree;
}

function stateOf(log: Log): State {
  if (log.isRunning) return 'open';
  if (!log.isRecent || log.isDismissed || log.latest('start')?.host) return 'closed';
  // With no host, no hook records that an agent has gone back to mend a rejected return.
  const attempt = log.standingAttempt();
  if (attempt?.receipt) return 'polled';
  return attempt?.grade.next === 'resume' ? 'open' : 'closed';
}
