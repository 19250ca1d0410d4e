// Finds a subagent's record from a hook's event, and joins it to the call that started it.
import type { AgentInfo, Transcript } from '../contract/agent.ts';
import type { Terms } from '../contract/dispatch.ts';
import type { EventAgent } from '../contract/host.ts';
import { tryRepository, type Repository } from '../git/repository.ts';
import { Log } from '../store/log.ts';
import { storedTerms } from '../store/pending.ts';
import type { Hook } from './handler.ts';

export interface Subagent extends AgentInfo {
  id: string;
  type: string;
  /** Both are absent outside a repository. The log is empty if no baseline was taken. */
  repository?: Repository;
  log?: Log;
  transcript: () => Promise<Transcript | undefined>;
}

export async function findSubagent(hook: Hook, named: EventAgent): Promise<Subagent> {
  const { host, session, cwd, project } = hook;
  const { id } = named;
  const reference = { session, id, transcript: named.transcript };
  const info = host.describe(reference);
  let transcript: Promise<Transcript | undefined> | undefined;
  const agent: Subagent = {
    ...info,
    id,
    type: info.type ?? named.type ?? '',
    transcript: () => (transcript ??= host.readTranscript(reference)),
  };

  // A shell's `cd` moves the hook's folder, maybe into another repository.
  for (const folder of new Set([cwd, project])) {
    const repository = await tryRepository(folder);
    const log = repository && new Log(repository, id);
    if (log?.entries.length) {
      // The host tells the task only after the start, so any later hook may have to record it.
      log.describe(info.task);
      return { ...agent, repository, log };
    }
    agent.repository ??= repository;
    agent.log ??= log;
  }
  return agent;
}

/** Nothing for an agent that owes no report. The transcript is read only if no terms are stored. */
export async function termsOf(agent: Subagent, hook: Hook): Promise<Terms | undefined> {
  const call = hook.kind === 'deliver' ? hook.call : undefined;
  const stored = storedTerms({ ...agent, callId: agent.callId ?? call?.id });
  if (stored) return stored;

  const transcript = await agent.transcript();
  const prompt = call?.prompt ?? transcript?.prompt ?? '';
  const preloaded = transcript?.preloads.some(({ isContract }) => isContract);
  const { obligationOf } = await import('./terms.ts');
  const obligation = await obligationOf(
    { type: agent.type, prompt, preloaded },
    hook,
    agent.repository,
  );
  if (obligation) agent.log?.append('terms', obligation.terms);
  return obligation?.terms;
}
