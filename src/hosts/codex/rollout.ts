// Reads one agent's rollout. The model may call tools from JavaScript, so it goes by what they did.
import { fileURLToPath } from 'node:url';
import type { Transcript } from '../../contract/agent.ts';
import { hasReport } from '../../report/has-report.ts';
import { emptyTranscript, noteCommand, readRows } from '../transcripts.ts';

interface Item {
  type?: string;
  status?: string;
  command?: string[];
  cwd?: string;
  aggregated_output?: string;
  changes?: Record<string, { type?: string; move_path?: string | null }>;
  content?: { text?: string }[];
}

interface Payload {
  type?: string;
  item?: Item;
  started_at_ms?: number;
  completed_at_ms?: number;
  error?: unknown;
  last_agent_message?: string | null;
  model?: string;
  thread_token_usage?: { total_tokens?: number };
  subagent_history_start_ordinal?: number;
}

interface Row {
  type?: string;
  ordinal?: number;
  timestamp?: string;
  payload?: Payload;
}

/** Nothing if there is no such file. Tool calls from before `since` are left out. */
export async function readRollout(file: string, since = 0): Promise<Transcript | undefined> {
  const found = emptyTranscript();
  /** The rows before this one are the parent's history, which a child inherits. */
  let firstOwn: number | undefined;
  await readRows<Row>(file, found, ({ type, ordinal = Infinity, timestamp = '', payload = {} }) => {
    firstOwn ??= payload.subagent_history_start_ordinal ?? 0;
    if (ordinal < firstOwn) return;
    if (type === 'event_msg') readEvent(found, payload, Date.parse(timestamp), since);
    if (type !== 'token_usage_record') return;
    found.totalTokens = payload.thread_token_usage?.total_tokens ?? found.totalTokens;
    found.model = payload.model;
    found.hasReplies = true;
  });
  return firstOwn === undefined ? undefined : found;
}

function readEvent(found: Transcript, event: Payload, at: number, since: number): void {
  const { type, item = {}, started_at_ms: from = at, completed_at_ms: to = at } = event;
  if (type === 'task_started') found.ending = found.lastReport = undefined;
  if (type === 'turn_aborted') found.ending = { at, message: '', cutOff: 'killed' };
  if (type === 'task_complete') {
    found.ending = {
      at,
      message: event.last_agent_message ?? '',
      cutOff: event.error ? 'api-error' : undefined,
    };
  }
  if (type !== 'item_completed') return;

  const text = item.content?.map((part) => part.text ?? '').join('\n') ?? '';
  if (item.type === 'UserMessage') found.prompt ||= text;
  if (item.type === 'AgentMessage' && hasReport(text)) found.lastReport = text;
  if (to < since) return;
  if (item.type === 'McpToolCall') found.openCalls.push({ from, to, moves: [] });
  if (item.type === 'CommandExecution') {
    const { command = [], cwd = '', aggregated_output: output = '' } = item;
    // Codex gives a command as the shell, its flags, and the script.
    const folder = cwd.startsWith('file:') ? fileURLToPath(cwd) : cwd;
    noteCommand(found, { command: command.at(-1) ?? '', cwd: folder, output, at: to, from, to });
  }
  if (item.type !== 'FileChange' || item.status !== 'completed') return;
  for (const [file, change] of Object.entries(item.changes ?? {})) {
    found.edits.set(file, to);
    if (change.move_path) found.edits.set(change.move_path, to);
    if (change.type !== 'update') found.overwrites.set(file, to);
  }
}
