// Gets a brief and the contract to an agent, on a host whose prompts a hook cannot read or rewrite.
import type { HookAnswer, Notice } from '../contract/host.ts';
import { openRepository } from '../git/repository.ts';
import { dropPending, loadPending, setNextBrief } from '../store/pending.ts';
import { type Subagent, termsOf } from './agent.ts';
import type { Hook } from './handler.ts';

/** Stores the brief that `returnslip brief` printed in the parent's shell. */
export async function keepNextBrief({ cwd, speaker = '' }: Hook, text: string): Promise<Notice> {
  const repository = await openRepository(cwd);
  setNextBrief(repository, speaker, (await import('../settings/brief.ts')).parseBrief(text));
  return {
    forParent: 'returnslip: the brief is set for the next agent that you spawn or follow up.\n',
  };
}

/** The text for an agent that is starting: the contract, unless it has had it, and any new brief. */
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
