// For a host that has no event for a result's arrival, nor for an agent's error or interrupt.
import type { HookAnswer, Notice, ReturnEvent } from '../contract/host.ts';
import { openRepository, tryRepository } from '../git/repository.ts';
import { awaitedBy, markAwaited, takeAwaited } from '../store/awaited.ts';
import { recordHeartbeat } from '../store/heartbeat.ts';
import { Log } from '../store/log.ts';
import { dropPending, loadPending, setNextBrief } from '../store/pending.ts';
import { findSubagent, termsOf, type Subagent } from './agent.ts';
import type { Handler, Hook } from './handler.ts';

export const onSessionStart: Handler<'session-start'> = async ({ cwd, host }) => {
  const repository = await tryRepository(cwd);
  if (!repository) return undefined;
  recordHeartbeat(repository, host);
  return host.introduction ? { kind: 'instruct', text: host.introduction } : undefined;
};

/** The host kills the agents that still run. No parent is left to tell, but the record can say so. */
export const onSessionEnd: Handler<'session-end'> = async ({ cwd, speaker = '' }) => {
  const repository = await tryRepository(cwd);
  for (const id of repository ? awaitedBy(repository, speaker) : []) {
    const log = new Log(repository!, id);
    if (log.isRunning) {
      log.append('ungraded', { reason: 'the session ended before the agent did.' });
    }
  }
  return undefined;
};

export function awaitAgent(
  { repository, log, parentId }: Subagent,
  parent: string | undefined,
): void {
  if (repository && log && parent) markAwaited(repository, parentId ?? parent, log.id);
}

/** The agents that have ended since this parent was last told. */
export async function collectReturns(hook: Hook<'deliver'>): Promise<ReturnEvent[]> {
  const { speaker, cwd } = hook;
  const repository = speaker === undefined ? undefined : await tryRepository(cwd);
  if (!repository || !speaker) return [];
  const returns: ReturnEvent[] = [];
  for (const agentId of awaitedBy(repository, speaker)) {
    const ending = await endingOf(await findSubagent(hook, { id: agentId }));
    if (ending && takeAwaited(repository, speaker, agentId)) {
      returns.push({ ...ending, agentId, usage: {} });
    }
  }
  return returns;
}

async function endingOf(
  agent: Subagent,
): Promise<Pick<ReturnEvent, 'message' | 'cutOff'> | undefined> {
  const { log } = agent;
  // Its stop hook has run, and stored what there is to tell.
  if (log?.endedAt !== undefined) return { message: '' };
  const { ending } = (await agent.transcript()) ?? {};
  const resumedAt = log?.all(['start', 'leg']).at(-1)?.at ?? 0;
  return ending && ending.at >= resumedAt ? ending : undefined;
}

export async function keepNextBrief({ cwd, speaker = '' }: Hook, text: string): Promise<Notice> {
  const repository = await openRepository(cwd);
  setNextBrief(repository, speaker, (await import('../settings/brief.ts')).parseBrief(text));
  return {
    forParent: 'returnslip: the brief is set for the next agent that you spawn or follow up.\n',
  };
}

/** The contract and the brief, the first time that each is known. */
export async function instructionsFor(
  agent: Subagent,
  hook: Hook<'start'>,
): Promise<HookAnswer | undefined> {
  const { repository, log } = agent;
  const earlier = log?.latest('terms');
  const callId = hook.callId ?? agent.callId;
  const pending = repository && callId ? loadPending(repository, callId) : undefined;
  if (pending) log?.append('terms', pending);
  if (repository && callId) dropPending(repository, callId);
  const terms = pending ?? (earlier ? undefined : await termsOf(agent, hook));
  if (!terms) return undefined;
  const { fencedBrief, withContract } = await import('../hosts/contract-text.ts');
  const brief = terms.is_briefed ? fencedBrief(terms.brief) : '';
  const text = earlier ? brief : withContract(brief).trimStart();
  return text ? { kind: 'instruct', text } : undefined;
}
