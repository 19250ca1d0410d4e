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
  const start = log.latest('start')!;
  const terms = log.latest('terms');
  const watched = terms?.watched?.root === start.root ? terms.watched.files : [];
  const dirty = new Map([...watched, ...start.snapshot.top.dirty].map((file) => [file.path, file]));
  return {
    ...start,
    snapshot: { ...start.snapshot, top: { ...start.snapshot.top, dirty: [...dirty.values()] } },
    id: log.id,
    log,
    terms,
    // An agent that is resumed in another worktree starts again there.
    legs: log.all('leg', ['start']).map((entry) => log.read(entry)),
    lastAttempt: log.latest('attempt', ['start']),
  };
}
