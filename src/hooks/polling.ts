// Finds the agents that have ended, for a host that fires no event when a result arrives, or when an
// agent fails or is interrupted.
import type { ReturnEvent } from '../contract/host.ts';
import { tryRepository } from '../git/repository.ts';
import { awaitedBy, markAwaited, takeAwaited } from '../store/awaited.ts';
import { findSubagent, type Subagent } from './agent.ts';
import type { Hook } from './handler.ts';

export function awaitAgent(
  { repository, log, parentId }: Subagent,
  parent: string | undefined,
): void {
  if (repository && log && parent) markAwaited(repository, parentId ?? parent, log.id);
}

/** The agents that have ended since this parent was last told. */
export async function collectReturns(hook: Hook<'deliver'>): Promise<ReturnEvent[]> {
  const { speaker, cwd } = hook;
  if (!speaker) return [];
  const repository = await tryRepository(cwd);
  if (!repository) return [];
  const returns: ReturnEvent[] = [];
  for (const agentId of awaitedBy(repository, speaker)) {
    const ending = await endingOf(await findSubagent(hook, { id: agentId }));
    if (!ending) continue;
    const isTaken = takeAwaited(repository, speaker, agentId);
    if (isTaken) returns.push({ ...ending, agentId, usage: {} });
  }
  return returns;
}

async function endingOf(
  agent: Subagent,
): Promise<Pick<ReturnEvent, 'message' | 'cutOff'> | undefined> {
  const { log } = agent;
  // The stop hook has stored the grade, so the message is not needed.
  if (log?.endedAt !== undefined) return { message: '' };
  const { ending } = (await agent.transcript()) ?? {};
  const resumedAt = log?.all(['start', 'leg']).at(-1)?.at ?? 0;
  return ending && ending.at >= resumedAt ? ending : undefined;
}
