// Where Claude Code keeps a subagent's files, and what it says of the subagent there.
import path from 'node:path';
import type { AgentRef, AgentSource } from '../../contract/agent.ts';
import { lookAt, namesIn } from '../../system/files.ts';
import { readJsonFile } from '../../text/json.ts';
import { descendantsOf } from '../descendants.ts';
import type { TranscriptFile } from '../transcripts.ts';
import type { Row } from './transcript.ts';
import { unwrap } from './unwrap.ts';

interface AgentMeta {
  toolUseId?: string;
  agentType?: string;
  description?: string;
  parentAgentId?: string;
  worktreePath?: string;
  requestShape?: string;
}

/** `SESSION/subagents/agent-ID.jsonl`, or `SESSION/subagents/workflows/RUN/agent-ID.jsonl`. */
const SUBAGENT_FILE =
  /^(.*)[/\\]subagents[/\\](?:workflows[/\\][^/\\]+[/\\])?agent-([^/\\]+)\.jsonl$/;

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
    return (await import('../transcripts.ts')).readTranscript(await fileOf(agent), since);
  },
  async readSteps(agent, visit) {
    return (await import('../transcripts.ts')).readSteps(await fileOf(agent), visit);
  },
  transcriptSize: (agent) => lookAt(transcriptOf(agent))?.size ?? 0,
  helpersOf(agent) {
    // A caller may name only a transcript. Its path then gives the session and the agent's id.
    const file = transcriptOf(agent);
    const [, folder, id = agent.id] = SUBAGENT_FILE.exec(file) ?? [];
    const session = folder === undefined ? file : `${folder}.jsonl`;
    const all = subagentsOf(session).map((helper) => ({ ...helper, host: agent.host }));
    return id === undefined
      ? all
      : descendantsOf(id, all, (helper) => readMeta(helper).parentAgentId);
  },
};

async function fileOf(agent: AgentRef): Promise<TranscriptFile<Row>> {
  const { TranscriptTranslator: translator } = await import('./transcript.ts');
  return { file: transcriptOf(agent), offset: agent.offset, translator };
}

/** The ids of the subagents that a session has started. */
export function agentIdsIn(session: string): string[] {
  return subagentsOf(session).map(({ id }) => id);
}

function subagentsOf(session: string): (AgentRef & { id: string })[] {
  return subagentFolders(session).flatMap((folder) => {
    const ids = namesIn(folder).flatMap(
      (name) => /^agent-(.+)\.(?:meta\.json|jsonl)$/.exec(name)?.[1] ?? [],
    );
    return [...new Set(ids)].map((id) => ({ session, id, transcript: agentFile(folder, id) }));
  });
}

/** A session is known by the path of its main agent's transcript. */
function transcriptOf({ session, id, transcript }: AgentRef): string {
  if (transcript !== undefined) return transcript;
  if (id === undefined) return session;
  const places = subagentFolders(session).map((folder) => agentFile(folder, id));
  return places.find((file) => lookAt(file) ?? lookAt(metaFileOf(file))) ?? places[0]!;
}

/** Each run of a workflow keeps its agents in a folder of its own. */
function subagentFolders(session: string): string[] {
  const folder = path.join(session.replace(/\.jsonl$/, ''), 'subagents');
  const workflows = path.join(folder, 'workflows');
  return [folder, ...namesIn(workflows).map((run) => path.join(workflows, run))];
}

function agentFile(folder: string, id: string): string {
  return path.join(folder, `agent-${id}.jsonl`);
}

function metaFileOf(transcript: string): string {
  return transcript.replace(/(?:\.jsonl)?$/, '.meta.json');
}

/** Empty until the host has written it, which is after SubagentStart. */
function readMeta(agent: AgentRef): AgentMeta {
  return readJsonFile<AgentMeta>(metaFileOf(transcriptOf(agent))) ?? {};
}
