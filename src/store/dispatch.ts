import type { Attempt, Leg, Start, Terms } from '../contract/dispatch.ts';
import type { Log } from './log.ts';

/** A dispatch as it stands now, read from its log. */
export interface Dispatch extends Start {
  id: string;
  log: Log;
  terms?: Terms;
  legs: Leg[];
  lastAttempt?: Attempt;
}

export function readDispatch(log: Log): Dispatch {
  return {
    ...log.latest('start')!,
    id: log.id,
    log,
    terms: log.latest('terms'),
    // An agent that is resumed in another worktree starts again there.
    legs: log.all('leg', ['start']).map((entry) => log.read(entry)),
    lastAttempt: log.latest('attempt', ['start']),
  };
}
