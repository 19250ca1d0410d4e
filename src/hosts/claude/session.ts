// Where Claude Code keeps a subagent's files, and what it says of the subagent there.
import path from 'node:path';
import type { AgentRef, AgentSource } from '../../contract/agent.ts';
import { namesIn } from '../../system/files.ts';
import { readJsonFile } from '../../text/json.ts';
import { unwrap } from './unwrap.ts';

interface AgentMeta {
  toolUseId?: string;
  agentType?: string;
  description?: string;
  parentAgentId?: string;
  worktreePath?: string;
  requestShape?: string;
}

export const claudeAgents: AgentSource = {
  unwrap,
  describe(agent) {
    const { agentType, description, toolUseId, parentAgentId, requestShape } = readMeta(agent);
    return {
      type: agentType,
      task: description,
      callId: toolUseId,
      parentId: parentAgentId,
      background: requestShape !== 'foreground',
    };
  },
  isReadOnly: (type) => type === 'Explore' || type === 'Plan',
  hasOwnWorktree: (agent, root) =>
    path.basename(root) === `agent-${agent.id}` || readMeta(agent).worktreePath !== undefined,
  async readTranscript(agent, since) {
    return (await import('./transcript.ts')).readTranscript(transcriptOf(agent), since);
  },
};

/** The ids of the subagents that a session has started. */
export function agentIdsIn(session: string): string[] {
  return namesIn(subagentFolder(session)).flatMap(
    (name) => /^agent-(.+)\.meta\.json$/.exec(name)?.[1] ?? [],
  );
}

/** A session is known by the path of its main agent's transcript. */
function transcriptOf({ session, id, transcript }: AgentRef): string {
  if (transcript !== undefined) return transcript;
  return id === undefined ? session : path.join(subagentFolder(session), `agent-${id}.jsonl`);
}

function subagentFolder(session: string): string {
  return path.join(session.replace(/\.jsonl$/, ''), 'subagents');
}

/** Empty until the host has written it, which is after SubagentStart. */
function readMeta(agent: AgentRef): AgentMeta {
  const file = transcriptOf(agent).replace(/(?:\.jsonl)?$/, '.meta.json');
  return readJsonFile<AgentMeta>(file) ?? {};
}
