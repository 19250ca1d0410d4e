import type { AgentRef } from '../contract/agent.ts';

/** Those of `agents` that the agent `id` started, or that these started in turn. */
export function descendantsOf<Agent extends AgentRef>(
  id: string,
  agents: Agent[],
  parentOf: (agent: Agent) => string | undefined,
): Agent[] {
  const parents = agents.map(parentOf);
  const family = new Set<string | undefined>([id]);
  // A set's loop also reaches what is added during it.
  for (const member of family) {
    for (const [at, agent] of agents.entries()) {
      if (agent.id !== undefined && parents[at] === member) family.add(agent.id);
    }
  }
  return agents.filter((agent) => agent.id !== id && family.has(agent.id));
}
