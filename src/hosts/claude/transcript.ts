// Turns the rows of a Claude Code transcript into steps.
import path from 'node:path';
import type { Step } from '../../contract/agent.ts';
import { tokensIn } from '../../contract/token.ts';
import { hasReport } from '../../report/has-report.ts';
import { type HostFacts, newStep, textIn, type Translator } from '../transcripts.ts';
import { kindOf } from './tools.ts';

interface Block {
  type?: string;
  id?: string;
  name?: string;
  text?: string;
  input?: Record<string, unknown>;
  tool_use_id?: string;
  is_error?: boolean;
  content?: string | Block[];
}

export interface Row {
  type?: string;
  isMeta?: boolean;
  isCompactSummary?: boolean;
  /** Of a message that was queued while the agent worked. */
  content?: unknown;
  attachment?: { type?: string; prompt?: string | Block[] };
  toolUseResult?: { backgroundTaskId?: string };
  cwd?: string;
  timestamp?: string;
  origin?: { kind?: string };
  message?: {
    id?: string;
    model?: string;
    content?: string | Block[];
    usage?: Record<string, unknown>;
  };
}

const CONTRACT_SKILL = 'returnslip:report';
const NOTIFICATION = /^<(?:task-notification|agent-message|teammate-message)\b/m;
/** A helper's id, in `<task-id>ID<`, or in `<agent-message from="ID">` before a hand-back. */
const RETURN = /<task-id>([\w-]+)<|<agent-message from="([\w-]+)"[^\n]*\s*\[Subagent hand-back\]/g;
/** As in "Command running in background with ID: b1". A command's own output may say "background". */
const IN_BACKGROUND =
  /^(?:Command [^\n]{0,120}\bbackground\w*\b[^\n]{0,40}\bID: |Async agent launched successfully)/;
const COMMAND_RAN = /^(?:Exit code|Command timed out)/;
const REFUSAL = /^(?:<tool_use_error>|The user doesn't want to|Permission to use|PreToolUse:)/;
const TOKEN_FIELDS = [
  'input_tokens',
  'cache_creation_input_tokens',
  'cache_read_input_tokens',
  'output_tokens',
];

function blocksOf(content: string | Block[] | undefined): Block[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);
}

function textOf(content: string | Block[] | undefined): string {
  return blocksOf(content)
    .map((block) => block.text ?? '')
    .join('\n');
}

export class TranscriptTranslator implements Translator<Row> {
  readonly #facts: HostFacts;
  readonly #visit: (step: Step) => void;
  /** Each content block has its own row, and repeats its message's usage. */
  readonly #usage = new Map<string | undefined, number>();
  /** The calls whose result has not come yet, by their ids. */
  readonly #awaiting = new Map<string | undefined, Step>();
  #rows = 0;

  constructor(facts: HostFacts, visit: (step: Step) => void) {
    this.#facts = facts;
    this.#visit = visit;
  }

  row(row: Row): void {
    if (row.type === 'user') this.#user(row);
    else if (row.type === 'assistant') this.#assistant(row);
    else if (row.type === 'queue-operation') this.#noteReturns(textIn(row.content));
    else if (row.attachment?.type === 'queued_command') {
      const text = textOf(row.attachment.prompt);
      this.#prompt(sourceOf(row, text), text, row);
    } else if (row.attachment) this.#prompt('attachment', textIn(row.attachment), row);
  }

  end(): boolean {
    // A call with no result yet is under way, and may have written already.
    for (const step of this.#awaiting.values()) this.#visit(step);
    this.#facts.totalTokens = [...this.#usage.values()].reduce((sum, tokens) => sum + tokens, 0);
    return this.#rows > 0;
  }

  #prompt(tool: string, input: string, { cwd = '', timestamp = '' }: Row): void {
    if (tool === 'notification') this.#noteReturns(input);
    const from = Date.parse(timestamp) || 0;
    this.#visit(newStep('prompt', tool, { input, cwd, from, to: from || Infinity }));
  }

  #noteReturns(text: string): void {
    for (const [, notified, handedBack] of text.matchAll(RETURN)) {
      this.#facts.helpersOut.delete(notified ?? handedBack!);
    }
  }

  #noteHelper({ kind, tool, input }: Step, output: string, isInBackground: boolean): void {
    const { helpersOut } = this.#facts;
    const id = kind === 'helper' && isInBackground && /^agentId: (\w+)/m.exec(output)?.[1];
    if (id) helpersOut.add(id);
    if (tool === 'TaskStop' || (tool === 'TaskOutput' && !output.includes('<status>running'))) {
      for (const value of input.split('\n')) helpersOut.delete(value);
    }
  }

  #user(row: Row): void {
    const { message, isMeta, origin } = row;
    const facts = this.#facts;
    const text = textOf(message?.content);
    // A skill that arrives before the first reply was preloaded.
    const skill =
      isMeta && !this.#usage.size
        ? /<command-name>(.*?)<\/command-name>/.exec(text)?.[1]
        : undefined;
    this.#rows++;
    if (this.#rows === 1) facts.prompt = text;
    else if (skill) {
      const isContract =
        skill === CONTRACT_SKILL ||
        tokensIn(text).some((token) => token.startsWith('returnslip-report-'));
      facts.preloads.push({ isContract, tokens: tokensIn(text) });
    } else if (origin?.kind === 'coordinator') facts.lastReport = facts.handBack = undefined;
    else if (isMeta) for (const token of tokensIn(text)) facts.tokensRead.add(token);

    for (const block of blocksOf(message?.content)) {
      if (block.type === 'tool_result') this.#result(block, row);
    }
    if (text.trim()) this.#prompt(sourceOf(row, text), text, row);
  }

  #result({ tool_use_id: id, content, is_error: hasFailed = false }: Block, row: Row): void {
    const output = textOf(content);
    for (const token of tokensIn(output)) this.#facts.tokensRead.add(token);
    const step = this.#awaiting.get(id);
    if (!step) return this.#prompt('result', output, row);
    this.#awaiting.delete(id);
    const isShell = step.kind === 'shell';
    const isInBackground = (isShell || step.kind === 'helper') && IN_BACKGROUND.test(output);
    this.#noteHelper(step, output, isInBackground);
    this.#visit({
      ...step,
      output: isShell && hasFailed ? output.replace(/^Exit code \d+\n?/, '') : output,
      to: Date.parse(row.timestamp ?? '') || Infinity,
      hasFailed,
      wasRefused: hasFailed && (isShell ? !COMMAND_RAN.test(output) : REFUSAL.test(output)),
      isInBackground:
        step.isInBackground || isInBackground || Boolean(row.toolUseResult?.backgroundTaskId),
    });
  }

  #assistant(row: Row): void {
    const { message } = row;
    this.#rows++;
    this.#usage.set(
      message?.id,
      TOKEN_FIELDS.reduce((sum, name) => sum + (Number(message?.usage?.[name]) || 0), 0),
    );
    this.#facts.hasReplies = true;
    // The host writes its own errors as replies of a model called `<synthetic>`.
    if (message?.model && !message.model.startsWith('<')) this.#facts.model = message.model;
    for (const block of blocksOf(message?.content)) {
      if (block.text && hasReport(block.text)) this.#facts.lastReport = block.text;
      if (block.type !== 'tool_use') continue;
      const handedBack = block.name === 'SubagentHandback' && block.input?.message;
      if (typeof handedBack === 'string') this.#facts.handBack = handedBack;
      // Some published transcripts give every call the same id.
      const unanswered = this.#awaiting.get(block.id);
      if (unanswered) this.#visit(unanswered);
      this.#awaiting.set(block.id, stepOfCall(block, row));
    }
  }
}

function sourceOf({ isMeta, isCompactSummary, origin }: Row, text: string): string {
  if (isCompactSummary) return 'summary';
  if (NOTIFICATION.test(text)) return 'notification';
  return isMeta && origin?.kind !== 'coordinator' ? 'context' : 'person';
}

function stepOfCall({ name = '', input = {} }: Block, { cwd = '', timestamp = '' }: Row): Step {
  const { command } = input;
  const file = input.file_path ?? input.notebook_path;
  const kind = kindOf(name);
  const namesFile = (kind === 'edit' || kind === 'read') && typeof file === 'string';
  const files = namesFile ? [path.resolve(cwd, file)] : [];
  return newStep(kind === 'shell' && typeof command !== 'string' ? 'other' : kind, name, {
    input: textIn(kind === 'shell' ? command : input),
    ...(name === 'PowerShell' && { shell: 'PowerShell' }),
    files,
    ...(name === 'Write' && { overwritten: files }),
    cwd,
    from: Date.parse(timestamp) || 0,
    isInBackground: input.run_in_background === true,
  });
}
