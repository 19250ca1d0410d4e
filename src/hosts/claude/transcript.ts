// Reads a transcript in one pass, and keeps only the little that grading needs.
import path from 'node:path';
import type { Transcript } from '../../contract/agent.ts';
import { tokensIn } from '../../contract/token.ts';
import { hasReport } from '../../report/has-report.ts';
import { ALL_GIT_MOVES } from '../../system/git-moves.ts';
import { emptyTranscript, noteCommand, readRows } from '../transcripts.ts';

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

interface Row {
  type?: string;
  isMeta?: boolean;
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

export const EDIT_TOOLS = ['Write', 'Edit', 'MultiEdit', 'NotebookEdit'];
const CONTRACT_SKILL = 'returnslip:report';
const SHELL_TOOLS = ['Bash', 'PowerShell'];
/** Tools that write no file. A helper's writes are in the helper's own transcript. */
const NEVER_WRITES =
  /^(?:Read|Grep|Glob|LSP|Web\w+|Todo\w+|Task\w*|Agent|ToolSearch|SendMessage|SubagentHandback|AskUserQuestion|\w+PlanMode)$/;
const TOKEN_FIELDS = [
  'input_tokens',
  'cache_creation_input_tokens',
  'cache_read_input_tokens',
  'output_tokens',
];

/** Nothing if there is no such file. Tool calls from before `since` are left out. */
export async function readTranscript(file: string, since = 0): Promise<Transcript | undefined> {
  const reader = new TranscriptReader(since);
  await readRows<Row>(file, reader.found, (row) => {
    if (row.type === 'user') reader.user(row);
    else if (row.type === 'assistant') reader.assistant(row);
  });
  return reader.finish();
}

/** A row with no time is never too old to count. */
function timeOf(timestamp = ''): number {
  return Date.parse(timestamp) || Infinity;
}

function blocksOf(content: string | Block[] | undefined): Block[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);
}

function textOf(content: string | Block[] | undefined): string {
  return blocksOf(content)
    .map((block) => block.text ?? '')
    .join('\n');
}

class TranscriptReader {
  readonly #since: number;
  readonly found = emptyTranscript();
  /** Each content block has its own row, and repeats its message's usage. */
  readonly #usage = new Map<string | undefined, number>();
  /** By a tool call's id: notes the call's effects, once its result shows that it ran. */
  readonly #awaiting = new Map<string | undefined, (result: Block, at: number) => void>();
  #rows = 0;

  constructor(since: number) {
    this.#since = since;
  }

  user({ message, isMeta, origin, timestamp }: Row): void {
    const found = this.found;
    const text = textOf(message?.content);
    const skill =
      isMeta && !this.#usage.size
        ? /<command-name>(.*?)<\/command-name>/.exec(text)?.[1]
        : undefined;
    this.#rows++;
    if (this.#rows === 1) found.prompt = text;
    else if (skill) {
      const isContract =
        skill === CONTRACT_SKILL ||
        tokensIn(text).some((token) => token.startsWith('returnslip-report-'));
      found.preloads.push({ isContract, tokens: tokensIn(text) });
    } else if (origin?.kind === 'coordinator') found.lastReport = found.handBack = undefined;
    else if (isMeta) for (const token of tokensIn(text)) found.tokensRead.add(token);

    for (const block of blocksOf(message?.content).filter(({ type }) => type === 'tool_result')) {
      for (const token of tokensIn(textOf(block.content))) found.tokensRead.add(token);
      this.#awaiting.get(block.tool_use_id)?.(block, timeOf(timestamp));
      this.#awaiting.delete(block.tool_use_id);
    }
  }

  assistant({ message, cwd = '', timestamp }: Row): void {
    this.#rows++;
    this.#usage.set(
      message?.id,
      TOKEN_FIELDS.reduce((sum, name) => sum + (Number(message?.usage?.[name]) || 0), 0),
    );
    this.found.hasReplies = true;
    // The host writes its own errors as replies of a model called `<synthetic>`.
    if (message?.model && !message.model.startsWith('<')) this.found.model = message.model;
    const at = timeOf(timestamp);
    for (const block of blocksOf(message?.content)) {
      if (block.text && hasReport(block.text)) this.found.lastReport = block.text;
      if (block.type === 'tool_use') this.#toolUse(block, cwd, at);
    }
  }

  finish(): Transcript | undefined {
    // A call with no result yet is under way, and may have written already.
    for (const note of this.#awaiting.values()) note({}, Infinity);
    this.found.totalTokens = [...this.#usage.values()].reduce((sum, tokens) => sum + tokens, 0);
    return this.#rows ? this.found : undefined;
  }

  #toolUse({ id, name = '', input = {} }: Block, cwd: string, asked: number): void {
    const found = this.found;
    const { message, command } = input;
    const file = input.file_path ?? input.notebook_path;
    if (name === 'SubagentHandback' && typeof message === 'string') found.handBack = message;
    // A call that waited for a hook, or for permission, wrote only when it ended.
    const onResult = (note: (result: Block, at: number, to: number) => void): unknown =>
      this.#awaiting.set(id, (result, to) => {
        const at = to === Infinity ? asked : to;
        if (at >= this.#since) note(result, at, to);
      });
    if (EDIT_TOOLS.includes(name) && typeof file === 'string') {
      onResult((result, at) => {
        if (result.is_error) return;
        found.edits.set(path.resolve(cwd, file), at);
        if (name === 'Write') found.overwrites.set(path.resolve(cwd, file), at);
      });
    }
    if (EDIT_TOOLS.includes(name) || NEVER_WRITES.test(name)) return;
    const from = asked === Infinity ? 0 : asked;
    onResult((result, at, to) => {
      if (!SHELL_TOOLS.includes(name) || typeof command !== 'string') {
        return void found.openCalls.push({
          from,
          to,
          moves: /git/i.test(name) ? ALL_GIT_MOVES : [],
        });
      }
      const output = textOf(result.content);
      // Any other error means that the command was refused.
      if (result.is_error && !output.startsWith('Exit code')) return;
      const lingers = input.run_in_background === true || /background/.test(output.slice(0, 200));
      noteCommand(found, { command, cwd, output, at, from, to: lingers ? Infinity : to });
    });
  }
}
