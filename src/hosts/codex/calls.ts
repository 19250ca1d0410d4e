// Reads a tool call as the model made it. Up to Codex 0.145, a rollout tells of a call in no other way.
import path from 'node:path';
import type { Step } from '../../contract/agent.ts';
import { parseJsonObject } from '../../text/json.ts';
import { newStep, textIn } from '../transcripts.ts';
import { filesInPatch, movesInPatch } from './patch.ts';

export interface Call {
  name?: string;
  /** JSON, for a function. A custom tool has `input`, and the oldest shell tool has `action`. */
  arguments?: string;
  input?: string;
  action?: Arguments;
}

interface Arguments {
  cmd?: string;
  command?: string | string[];
  workdir?: string;
  input?: string;
  path?: string;
}

interface CallResult {
  output: string;
  exitCode?: number;
  /** Set if the command is still running: the id by which `write_stdin` polls it. */
  process?: string;
}

const KINDS: [Step['kind'], RegExp][] = [
  ['shell', /^(?:exec_command|shell|shell_command|container\.exec)$/],
  ['edit', /^apply_patch$/],
  ['read', /^(?:view_image|read_file)$/],
  ['search', /^(?:grep_files|list_dir|web_search|tool_search)$/],
  ['helper', /_agents?$|^(?:followup_task|send_input|send_message)$/],
  ['inert', /^(?:update_plan|request_user_input|write_stdin|wait)$/],
];

const POWERSHELL = /(?:^|[\\/])(?:powershell|pwsh)(?:\.exe)?$/i;

/** Codex gives a command as `'npm test'`, as `['bash', '-lc', 'npm test']`, or as `['npm', 'test']`. */
export function commandOf(given: string | string[] = ''): Pick<Step, 'input' | 'shell'> {
  if (!Array.isArray(given)) return { input: textIn(given) };
  if (given.length === 1 || /^[-/](?:l?c|command)$/i.test(given.at(-2) ?? '')) {
    const isPowerShell = given.length > 1 && POWERSHELL.test(textIn(given[0]));
    return { input: textIn(given.at(-1)), ...(isPowerShell && { shell: 'PowerShell' }) };
  }
  return { input: given.map((word) => `'${textIn(word).replaceAll("'", `'\\''`)}'`).join(' ') };
}

export function stepOfCall(call: Call, folder: string, from: number): Step {
  const { name: tool = 'shell' } = call;
  const given = call.action ?? parseJsonObject<Arguments>(call.arguments ?? '') ?? {};
  const cwd = path.resolve(folder, textIn(given.workdir));
  const kind = KINDS.find(([, names]) => names.test(tool))?.[0] ?? 'other';
  const asked =
    kind === 'shell'
      ? commandOf(given.cmd ?? given.command)
      : { input: textIn(call.input ?? given) };
  const { input } = asked;
  const inFolder = (file: string): string => path.resolve(cwd, file);

  if (kind === 'edit' || (kind === 'shell' && /^'?apply_patch\b/.test(input))) {
    const files = filesInPatch(input).map(inFolder);
    const overwritten = filesInPatch(input, 'whole').map(inFolder);
    const renames = movesInPatch(input).map(([a, b]) => [inFolder(a), inFolder(b)] as const);
    return newStep('edit', tool, { input, cwd, from, files, overwritten, renames });
  }
  const files = kind === 'read' && given.path ? [inFolder(textIn(given.path))] : [];
  return newStep(kind, tool, { ...asked, cwd, from, files });
}

/** Splits a call's output from Codex's heading (`Exit code: 1`, …, `Output:`) or older JSON wrapper. */
export function resultOf(text: string): CallResult {
  const wrapped = parseJsonObject<{ output?: string; metadata?: { exit_code?: number } }>(text);
  if (wrapped?.metadata) {
    return { output: textIn(wrapped.output), exitCode: wrapped.metadata.exit_code };
  }
  const [heading = ''] = /^(?:.+\n){1,6}?Output:\n?/.exec(text) ?? [];
  const code = /^(?:Process exited with code|Exit code:) (-?\d+)/m.exec(heading)?.[1];
  return {
    output: text.slice(heading.length),
    exitCode: code === undefined ? undefined : Number(code),
    process: /^Process running with session ID (\d+)/m.exec(heading)?.[1],
  };
}
