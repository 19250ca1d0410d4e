// Passes each question about an agent to that agent's host. Several hosts may work in one tree.
import type { AgentMessage, AgentRef, AgentSource } from '../contract/agent.ts';
import { defaultHost, findHost, hosts } from './registry.ts';

function sourceOf({ host, transcript }: AgentRef): AgentSource {
  if (host !== undefined) return findHost(host) ?? defaultHost;
  if (transcript === undefined) return defaultHost;
  return hosts.find((each) => each.wroteTranscript?.(transcript)) ?? defaultHost;
}

/** A pasted return does not say whose wrapper it has, so each host removes its own. */
function unwrap(text: string): AgentMessage {
  return hosts.reduceRight<AgentMessage>(
    (outer, host) => {
      const inner = host.unwrap(outer.message);
      return { ...outer, ...inner, usage: { ...outer.usage, ...inner.usage } };
    },
    { message: text, usage: {} },
  );
}

export const hostAgents: AgentSource = {
  unwrap,
  describe: (agent) => sourceOf(agent).describe(agent),
  isReadOnly: (type) => hosts.some((host) => host.isReadOnly(type)),
  hasOwnWorktree: (agent, root) => sourceOf(agent).hasOwnWorktree(agent, root),
  readTranscript: (agent, since) => sourceOf(agent).readTranscript(agent, since),
  readSteps: (agent, visit) => sourceOf(agent).readSteps(agent, visit),
  transcriptSize: (agent) => sourceOf(agent).transcriptSize(agent),
  helpersOf: (agent) => sourceOf(agent).helpersOf(agent),
};
