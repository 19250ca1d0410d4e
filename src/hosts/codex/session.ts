// Where Codex keeps each agent's rollout, and what its first row says of the agent.
import path from 'node:path';
import type { AgentRef, AgentSource } from '../../contract/agent.ts';
import { lookAt, namesIn, readInto } from '../../system/files.ts';
import { digest } from '../../text/digest.ts';
import { parseJsonObject } from '../../text/json.ts';
import { descendantsOf } from '../descendants.ts';
import type { TranscriptFile } from '../transcripts.ts';
import type { Row } from './rollout.ts';

interface Meta {
  id?: string;
  session_id?: string;
  parent_thread_id?: string;
  /** As in `/root/add_tax`. Only the newer set of subagent tools has it. */
  agent_path?: string;
  agent_role?: string;
  /** Only here does the older format name the parent. */
  source?: { subagent?: { thread_spawn?: { parent_thread_id?: string } } };
}

/** From `Message Type: FINAL_ANSWER` to `Payload:`, with up to three lines between. */
const RESULT_HEADER = /^Message Type: FINAL_ANSWER\r?\n(?:.+\r?\n){0,3}?Payload:\r?\n/;
/** As in `/2026/03/14`. */
const DATED_FOLDER = /[/\\]\d{4}[/\\]\d\d[/\\]\d\d$/;
/** The first row also holds Codex's instructions. */
const FIRST_ROW_BYTES = 256 * 1024;

export const codexAgents: AgentSource = {
  unwrap: (text) => ({ message: text.replace(RESULT_HEADER, ''), usage: {} }),
  describe(agent) {
    const {
      session_id,
      parent_thread_id: parent,
      agent_path,
      agent_role,
    } = readMeta(rolloutOf(agent)) ?? {};
    const name = agent_path && path.posix.basename(agent_path);
    return {
      type: agent_role,
      task: name,
      nickname: agent_path,
      callId: name && callIdOf(agent.session, name),
      parentId: parent === session_id ? undefined : parent,
      // Spawning never waits.
      background: true,
      mayHideBrief: agent_path !== undefined,
    };
  },
  isReadOnly: () => false,
  hasOwnWorktree: () => false,
  async readTranscript(agent, since) {
    return (await import('../transcripts.ts')).readTranscript(await fileOf(agent), since);
  },
  async readSteps(agent, visit) {
    return (await import('../transcripts.ts')).readSteps(await fileOf(agent), visit);
  },
  transcriptSize: (agent) => lookAt(rolloutOf(agent) ?? '')?.size ?? 0,
  helpersOf(agent) {
    const file = rolloutOf(agent);
    const id = readMeta(file)?.id;
    if (file === undefined || id === undefined) return [];
    const parents = new Map<string, string | undefined>();
    const later = rolloutsSince(file).map((transcript) => {
      const { id: own, parent_thread_id: parent, source } = readMeta(transcript) ?? {};
      parents.set(transcript, parent ?? source?.subagent?.thread_spawn?.parent_thread_id);
      return { host: agent.host, session: agent.session, id: own, transcript };
    });
    return descendantsOf(id, later, ({ transcript }) => parents.get(transcript));
  },
};

async function fileOf(agent: AgentRef): Promise<TranscriptFile<Row>> {
  const { RolloutTranslator: translator } = await import('./rollout.ts');
  return { file: rolloutOf(agent) ?? '', offset: agent.offset, translator };
}

/** The rollouts of the day on which this one began, and of the days since. */
function rolloutsSince(file: string): string[] {
  const day = path.dirname(file);
  const below = (folder: string): string[] =>
    namesIn(folder).flatMap((name) => {
      const inside = path.join(folder, name);
      if (name.endsWith('.jsonl')) return inside;
      return /^\d+$/.test(name) && inside >= day.slice(0, inside.length) ? below(inside) : [];
    });
  return below(day.replace(DATED_FOLDER, ''));
}

/** A session is known by the folder of all rollouts, joined to its main agent's id. */
export function sessionOf(id: string, anyRollout?: string | null): string {
  return path.join(path.dirname(anyRollout ?? '').replace(DATED_FOLDER, ''), id);
}

/** A child's events lack the id of the call that spawned it, so both sides derive one from shared text. */
export function callIdOf(session: string, nameOrPrompt: string): string {
  return `codex-${digest(`${path.basename(session)} ${nameOrPrompt}`)}`;
}

export function isRollout(file: string): boolean {
  return readMeta(file) !== undefined;
}

function rolloutOf({
  session,
  id = path.basename(session),
  transcript,
}: AgentRef): string | undefined {
  if (transcript !== undefined) return transcript;
  // With `--ephemeral` there is no folder of rollouts.
  return path.isAbsolute(session) ? search(path.dirname(session), `${id}.jsonl`) : undefined;
}

/** Rollouts lie in folders by year, month and day. The newest are tried first. */
function search(folder: string, ending: string): string | undefined {
  for (const name of namesIn(folder).reverse()) {
    const inside = path.join(folder, name);
    const found = name.endsWith(ending) ? inside : /^\d+$/.test(name) && search(inside, ending);
    if (found) return found;
  }
  return undefined;
}

function readMeta(file: string | undefined): Meta | undefined {
  if (file === undefined || !lookAt(file)?.isFile()) return undefined;
  const start = readInto(Buffer.alloc(FIRST_ROW_BYTES), file)?.toString() ?? '';
  const [line = ''] = start.split('\n', 1);
  const row = parseJsonObject<{ type?: string; payload?: Meta }>(line);
  return row?.type === 'session_meta' ? row.payload : undefined;
}
