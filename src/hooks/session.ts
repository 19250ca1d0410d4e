// The start and the end of a session, on a host that has events for them.
import { tryRepository } from '../git/repository.ts';
import { awaitedBy } from '../store/awaited.ts';
import { recordHeartbeat } from '../store/heartbeat.ts';
import { Log } from '../store/log.ts';
import type { Handler } from './handler.ts';

export const onSessionStart: Handler<'session-start'> = async ({ cwd, host }) => {
  const repository = await tryRepository(cwd);
  if (!repository) return undefined;
  recordHeartbeat(repository, host);
  return host.introduction ? { kind: 'instruct', text: host.introduction } : undefined;
};

/** The host kills the agents that still run. No parent is left to tell, but the record can say so. */
export const onSessionEnd: Handler<'session-end'> = async ({ cwd, speaker = '' }) => {
  const repository = await tryRepository(cwd);
  if (!repository) return undefined;
  for (const id of awaitedBy(repository, speaker)) {
    const log = new Log(repository, id);
    if (log.isRunning) {
      log.append('ungraded', { reason: 'the session ended before the agent did.' });
    }
  }
  return undefined;
};
