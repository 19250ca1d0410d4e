// An item is a rollout's record of something that was done, such as a command or a patch.
import { fileURLToPath } from 'node:url';
import type { Step } from '../../contract/agent.ts';
import { newStep, textIn } from '../transcripts.ts';
import { commandOf } from './calls.ts';

export type Parts = string | { text?: string }[];

export interface Item {
  type?: string;
  id?: string;
  status?: string;
  command?: string[];
  cwd?: string;
  aggregated_output?: string;
  exit_code?: number;
  changes?: Record<string, { type?: string; move_path?: string | null }>;
  content?: Parts;
  tool?: string;
  arguments?: unknown;
  result?: unknown;
}

/** Nothing for an item that is no tool call, such as a message. */
export function stepOfItem(item: Item, when: Pick<Step, 'from' | 'to' | 'cwd'>): Step | undefined {
  const { type, status = 'completed', cwd = when.cwd } = item;
  const common = { ...when, hasFailed: status !== 'completed', wasRefused: status === 'declined' };
  if (type === 'CommandExecution') {
    return newStep('shell', 'exec_command', {
      ...common,
      ...commandOf(item.command),
      output: textIn(item.aggregated_output),
      cwd: cwd.startsWith('file:') ? fileURLToPath(cwd) : cwd,
      hasFailed: common.hasFailed || Boolean(item.exit_code),
    });
  }
  if (type === 'FileChange') {
    const changes = Object.entries(item.changes ?? {});
    return newStep('edit', 'apply_patch', {
      ...common,
      input: textIn(item.changes),
      files: changes.flatMap(([file, { move_path }]) => (move_path ? [file, move_path] : file)),
      overwritten: changes.flatMap(([file, change]) => (change.type === 'update' ? [] : file)),
      renames: changes.flatMap(([file, { move_path }]) => (move_path ? [[file, move_path]] : [])),
    });
  }
  if (type !== 'McpToolCall') return undefined;
  const texts = { input: textIn(item.arguments), output: textIn(item.result) };
  return newStep('other', item.tool ?? 'mcp', { ...common, ...texts });
}
