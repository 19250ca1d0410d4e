// Claude Code's tools, by what they do.
import type { Step } from '../../contract/agent.ts';

export const EDIT_TOOLS = ['Write', 'Edit', 'MultiEdit', 'NotebookEdit'];

const KINDS: [Step['kind'], RegExp][] = [
  ['shell', /^(?:Bash|PowerShell)$/],
  ['edit', new RegExp(`^(?:${EDIT_TOOLS.join('|')})$`)],
  ['read', /^(?:Read|NotebookRead)$/],
  ['search', /^(?:Grep|Glob|LS|LSP|Web\w+)$/],
  ['helper', /^(?:Agent|Task|SendMessage|Workflow)$/],
  ['inert', /^(?:Todo\w+|Task\w+|ToolSearch|SubagentHandback|AskUserQuestion|\w+PlanMode)$/],
];

export function kindOf(tool: string): Step['kind'] {
  return KINDS.find(([, names]) => names.test(tool))?.[0] ?? 'other';
}
