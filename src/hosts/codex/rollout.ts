// Turns one agent's rollout, which is Codex's word for a transcript, into steps. The model may call
// tools from a script, and only the items show those calls. So a call is read only if it has no item.
import type { Step } from '../../contract/agent.ts';
import { hasReport } from '../../report/has-report.ts';
import { parseJsonObject } from '../../text/json.ts';
import { type HostFacts, newStep, textIn, type Translator } from '../transcripts.ts';
import { type Call, resultOf, stepOfCall } from './calls.ts';
import { type Item, type Parts, stepOfItem } from './items.ts';

interface Payload extends Omit<Item, 'arguments'>, Call {
  item?: Item;
  call_id?: string;
  invocation?: Pick<Item, 'tool' | 'arguments'>;
  role?: string;
  message?: string;
  output?: Parts;
  success?: boolean;
  started_at_ms?: number;
  completed_at_ms?: number;
  error?: unknown;
  last_agent_message?: string | null;
  model?: string;
  thread_token_usage?: { total_tokens?: number };
  info?: { total_token_usage?: { total_tokens?: number } };
  subagent_history_start_ordinal?: number;
}

export interface Row {
  type?: string;
  ordinal?: number;
  timestamp?: string;
  payload?: Payload;
}

const BLOCKED = /\bblocked by PreToolUse hook\b/;

function textOf(parts?: Parts): string {
  return Array.isArray(parts) ? parts.map((part) => part.text ?? '').join('\n') : textIn(parts);
}

export class RolloutTranslator implements Translator<Row> {
  readonly #facts: HostFacts;
  readonly #visit: (step: Step) => void;
  /** The rows before this one are the parent's history, which a child inherits. */
  #firstOwnRow: number | undefined;
  #cwd = '';
  /** The calls whose output or item has not come yet, by their ids. */
  readonly #awaiting = new Map<string | undefined, Step>();
  /** For each command that went on running, by its process id: the id of the call that started it. */
  readonly #processes = new Map<string, string | undefined>();
  /** For each `write_stdin` call, by its id: the process that it polls. */
  readonly #polls = new Map<string | undefined, string>();

  constructor(facts: HostFacts, visit: (step: Step) => void) {
    this.#facts = facts;
    this.#visit = (step) => {
      noteHelpers(facts.helpersOut, step);
      visit(step);
    };
  }

  row({ type, ordinal = Infinity, timestamp = '', payload }: Row): void {
    const at = Date.parse(timestamp) || 0;
    this.#firstOwnRow ??= payload?.subagent_history_start_ordinal ?? 0;
    if (!payload) return;
    if (type === 'session_meta' || type === 'turn_context') this.#cwd = payload.cwd ?? this.#cwd;
    else if (ordinal < this.#firstOwnRow) this.#prompt('history', textIn(payload), at);
    else if (type === 'event_msg') this.#event(payload, at);
    else if (type === 'response_item') this.#response(payload, at);
    else if (type === 'compacted') this.#prompt('summary', textIn(payload), at);
    else if (type === 'token_usage_record') {
      this.#noteUsage(payload.thread_token_usage);
      this.#facts.model = payload.model;
    }
  }

  end(): boolean {
    for (const step of this.#awaiting.values()) this.#visit(step);
    return this.#firstOwnRow !== undefined;
  }

  #noteUsage(usage?: { total_tokens?: number }): void {
    this.#facts.totalTokens = usage?.total_tokens ?? this.#facts.totalTokens;
    this.#facts.hasReplies = true;
  }

  #prompt(tool: string, input: string, at: number): void {
    if (tool === 'person') this.#facts.prompt ||= input;
    this.#visit(newStep('prompt', tool, { input, cwd: this.#cwd, from: at, to: at }));
  }

  #noteReply(text: string): void {
    this.#facts.hasReplies = true;
    if (hasReport(text)) this.#facts.lastReport = text;
  }

  #event(event: Payload, at: number): void {
    const facts = this.#facts;
    const { type, started_at_ms: from = at, completed_at_ms: to = at, call_id: id } = event;
    if (type === 'item_completed') this.#item(event.item ?? {}, from, to);
    if (type === 'task_started') facts.ending = facts.lastReport = undefined;
    if (type === 'turn_aborted') facts.ending = { at, message: '', cutOff: 'killed' };
    if (type === 'task_complete') {
      const cutOff = event.error ? 'api-error' : undefined;
      facts.ending = { at, message: event.last_agent_message ?? '', cutOff };
    }

    // The older format has these in place of items.
    if (type === 'user_message') this.#prompt('person', textIn(event.message), at);
    if (type === 'agent_message') this.#noteReply(textIn(event.message));
    if (type === 'token_count' && event.info) this.#noteUsage(event.info.total_token_usage);
    const began = this.#awaiting.get(id)?.from ?? at;
    if (type === 'exec_command_end') {
      this.#item({ ...event, type: 'CommandExecution', id }, began, at);
    }
    if (type === 'patch_apply_end' && event.changes) {
      const status = event.success ? 'completed' : 'failed';
      this.#item({ ...event, type: 'FileChange', id, status }, began, at);
    }
    if (type === 'mcp_tool_call_end') {
      this.#item({ ...event.invocation, type: 'McpToolCall', id, result: event.result }, began, at);
    }
  }

  #item(item: Item, from: number, to: number): void {
    if (item.type === 'UserMessage') this.#prompt('person', textOf(item.content), to);
    if (item.type === 'AgentMessage') this.#noteReply(textOf(item.content));
    const step = stepOfItem(item, { from, to, cwd: this.#cwd });
    if (!step) return;
    this.#facts.hasReplies = true;
    this.#awaiting.delete(item.id);
    // Once an item shows what a script did, the script is no tool call of its own. The older format
    // has no items for commands, so there a script that runs commands stays a call.
    for (const script of this.#awaiting.values()) {
      const runsCommands = script.input.includes('exec_command');
      if (script.tool === 'exec' && (step.kind === 'shell' || !runsCommands)) {
        script.kind = 'prompt';
      }
    }
    this.#visit(step);
  }

  #response(payload: Payload, at: number): void {
    const { type = '', call_id: id, role } = payload;
    const text = textOf(payload.content);
    if (type === 'agent_message') {
      const isTask = /^Message Type: NEW_TASK/.test(text);
      this.#visit(
        newStep('prompt', isTask ? 'person' : 'notification', { input: text, from: at, to: at }),
      );
    } else if (type === 'message' && role !== 'assistant') {
      this.#prompt(
        text.startsWith('<subagent_notification>') ? 'notification' : 'context',
        text,
        at,
      );
    } else if (/^(?:function|custom_tool|local_shell)_call$/.test(type)) this.#call(payload, at);
    else if (type.endsWith('_call_output')) this.#output(id, textOf(payload.output), at);
    else if (type === 'web_search_call') {
      this.#visit(
        newStep('search', 'web_search', { input: textIn(payload.action), from: at, to: at }),
      );
    }
  }

  #call(payload: Payload, at: number): void {
    this.#facts.hasReplies = true;
    const step = stepOfCall(payload, this.#cwd, at);
    this.#awaiting.set(payload.call_id, step);
    if (payload.name !== 'write_stdin') return;
    const asked = parseJsonObject<{ session_id: number; chars: string }>(payload.arguments ?? '');
    const process = textIn(asked?.session_id);
    this.#polls.set(payload.call_id, process);
    // Text typed into a shell that an earlier turn started may run any command.
    if (asked?.chars && !this.#processes.has(process)) step.kind = 'other';
  }

  #output(id: string | undefined, text: string, to: number): void {
    // A poll's output is added to the step of the command that it polls.
    const polled = this.#polls.get(id);
    const startedBy = polled === undefined ? undefined : this.#processes.get(polled);
    this.#polls.delete(id);
    if (startedBy !== undefined) this.#awaiting.delete(id);
    const call = startedBy ?? id;
    const step = this.#awaiting.get(call);
    if (!step) return;

    const isRun = step.kind === 'shell' || step.kind === 'edit';
    const { output, exitCode, process } = isRun ? resultOf(text) : { output: text };
    step.output += output;
    step.isInBackground = process !== undefined;
    if (process !== undefined) {
      this.#processes.set(process, call);
      return;
    }

    this.#awaiting.delete(call);
    // The model saw the script's output, so it counts as a prompt even though items cover its calls.
    if (step.kind === 'prompt') return this.#prompt('script', text, to);
    const isApplied = step.kind === 'edit' && text.startsWith('Success');
    const hasFailed = isRun && exitCode !== 0 && !isApplied;
    const wasRefused = exitCode === undefined && BLOCKED.test(text);
    this.#visit({ ...step, to, hasFailed: hasFailed || wasRefused, wasRefused });
  }
}

/** The newer tools know a helper by a path such as `/root/tax`, and the older by an id. */
function noteHelpers(out: Set<string>, { kind, tool, input, output }: Step): void {
  if (tool === 'spawn_agent') {
    const started = parseJsonObject<{ task_name?: string; agent_id?: string }>(output);
    const name = started?.task_name ?? started?.agent_id;
    if (name) out.add(name);
  } else if (/^(?:close|interrupt)_agent$/.test(tool)) {
    for (const name of out) if (name === input || name.endsWith(`/${input}`)) out.delete(name);
  } else if (tool === 'notification' || (kind === 'helper' && tool.startsWith('wait'))) {
    // The heading is `Message Type: FINAL_ANSWER`, perhaps one more line, and `Sender: /root/tax`.
    const sender = /^Message Type: FINAL_ANSWER\n(?:.+\n)?Sender: (.+)/.exec(input)?.[1];
    const news = kind === 'helper' ? output : input;
    for (const name of out) if (name === sender || news.includes(`"${name}"`)) out.delete(name);
  }
}
