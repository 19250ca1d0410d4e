import type { AgentRef } from '../contract/agent.ts';

/** The children of the agent `id` among `agents`, their children, and so on. */
export function descendantsOf<Agent extends AgentRef>(
  id: string,
  agents: Agent[],
  parentOf: (agent: Agent) => string | undefined,
): Agent[] {
  const parents = agents.map(parentOf);
  const family = new Set<string | undefined>([id]);
  // A loop over a set also visits the members that are added during the loop.
  for (const member of family) {
    for (const [at, agent] of agents.entries()) {
      if (agent.id !== undefined && parents[at] === member) family.add(agent.id);
    }
  }
  return agents.filter((agent) => agent.id !== id && family.has(agent.id));
}
