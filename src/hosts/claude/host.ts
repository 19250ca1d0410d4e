// Claude Code's hook protocol.
import type {
  AgentCall,
  EventAgent,
  HookAnswer,
  HookContext,
  HookEvent,
  Host,
} from '../../contract/host.ts';
import { answerAsJson } from '../answers.ts';
import type { HookInput } from './payload.ts';
import { returnsIn } from './returns.ts';
import { claudeAgents } from './session.ts';

export const claude: Host = {
  ...claudeAgents,
  title: 'Claude Code',
  can: { announceResults: true, rewritePrompts: true, identifyCalls: true },
  readEvent,
  writeAnswer,
  termsOfType: async (type, project) =>
    (await import('./agent-terms.ts')).termsOfType(type, project),
  termsOfFile: async (file, project) =>
    (await import('./agent-terms.ts')).termsOfFile(file, project),
  messageTool: 'SendMessage',
  engine: async () => (await import('./engine.ts')).claudeEngine,
  setup: {
    heartbeatFile: 'last-hook.json',
    howToEnable: () => 'Enable the plugin with /plugin in Claude Code, then dispatch an agent.',
    // An older version ignores a hook's `args`, so no hook runs.
    version: { program: 'claude', oldest: '2.1.139' },
  },
};

function readEvent(payload: unknown): HookEvent | undefined {
  const input = payload as HookInput;
  const { cwd, transcript_path: session = '', agent_id: id, prompt } = input;
  const message = input.last_assistant_message ?? '';
  const context = { cwd, session, payload, project: process.env.CLAUDE_PROJECT_DIR };
  const agent = id
    ? { id, type: input.agent_type, transcript: input.agent_transcript_path }
    : undefined;

  switch (input.hook_event_name) {
    case 'PreToolUse':
      return readToolCall(input, context, agent);
    case 'SubagentStart':
      return agent && { ...context, kind: 'start', agent };
    case 'SubagentStop':
      // An agent that waits for a child stops again once the child is done.
      if (!agent || waitsOnChild(input, session)) return undefined;
      return { ...context, kind: 'stop', agent, message };
    case 'UserPromptSubmit':
    case 'PostToolUse':
    case 'PostToolUseFailure': {
      const call = input.tool_input?.prompt === undefined ? undefined : callIn(input);
      const turn = input.hook_event_name === 'UserPromptSubmit' ? 'starts' : undefined;
      return { ...context, kind: 'deliver', returns: returnsIn(input), call, turn, prompt };
    }
    case 'Stop':
      return { ...context, kind: 'deliver', returns: [], turn: 'ends', message };
    default:
      return undefined;
  }
}

function readToolCall(
  input: HookInput,
  context: HookContext,
  agent?: EventAgent,
): HookEvent | undefined {
  const { tool_name: tool, tool_input: given = {} } = input;
  if (tool === 'Agent' || tool === 'Task') {
    const { type = 'general-purpose', ...call } = callIn(input);
    return { ...context, kind: 'dispatch', call: { ...call, type } };
  }
  if (tool === 'SendMessage') {
    const { to = '', message: text } = given;
    if (typeof text !== 'string' || to === 'main') return undefined;
    return { ...context, kind: 'message', from: agent?.id, to, text };
  }
  const file = given.file_path ?? given.notebook_path;
  return agent && file ? { ...context, kind: 'write', agent, files: [file] } : undefined;
}

function callIn({ tool_use_id: id, tool_input: given = {} }: HookInput): AgentCall {
  return { id, type: given.subagent_type, prompt: given.prompt ?? '', nickname: given.name };
}

function waitsOnChild({ background_tasks = [], agent_id }: HookInput, session: string): boolean {
  return background_tasks.some(
    ({ id, status }) =>
      status === 'running' && claudeAgents.describe({ session, id }).parentId === agent_id,
  );
}

function writeAnswer(event: HookEvent, answer: HookAnswer): string {
  const { hook_event_name: hookEventName, tool_input } = event.payload as HookInput;
  if (answer.kind !== 'rewrite') return answerAsJson(hookEventName, answer);
  const updatedInput = {
    ...tool_input,
    [event.kind === 'dispatch' ? 'prompt' : 'message']: answer.text,
  };
  return JSON.stringify({ hookSpecificOutput: { hookEventName, updatedInput } });
}
