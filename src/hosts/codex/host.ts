// Codex's hook protocol. The model decides which of two sets of subagent tools it is given.
import type { EventAgent, HookAnswer, HookContext, HookEvent, Host } from '../../contract/host.ts';
import { isOnPath } from '../../system/executables.ts';
import { answerAsJson } from '../answers.ts';
import { filesInPatch } from './patch.ts';
import { callIdOf, codexAgents, isRollout, sessionOf } from './session.ts';
import { WORKER } from './worker.ts';

interface HookInput {
  hook_event_name: string;
  session_id: string;
  cwd: string;
  /** In a subagent's events this is its own transcript, except in SubagentStop. */
  transcript_path?: string | null;
  agent_transcript_path?: string | null;
  agent_id?: string;
  agent_type?: string;
  last_assistant_message?: string | null;
  prompt?: string;
  tool_name?: string;
  tool_input?: Partial<
    Record<'command' | 'message' | 'task_name' | 'agent_type' | 'target', string>
  >;
  tool_response?: unknown;
}

/** Codex does not load the plugin's skills, which teach a parent this in Claude Code. */
const HOW_TO_DELEGATE =
  'returnslip checks what each subagent really changed, and tells you beside its result. For a code ' +
  'change, spawn the agent type returnslip_worker. To limit what an agent may change, first run, for ' +
  'example, `returnslip brief \'{allow: ["src/**", "test/**"]}\'`. A brief in the message may not be read.';

export const codex: Host = {
  ...codexAgents,
  title: 'Codex',
  can: { announceResults: false, rewritePrompts: false, identifyCalls: false },
  readEvent,
  writeAnswer,
  termsOfType: (type) => Promise.resolve(type === WORKER.agent.name ? WORKER : undefined),
  wroteTranscript: isRollout,
  messageTool: 'a follow-up',
  introduction: HOW_TO_DELEGATE,
  engine: async () => (await import('./engine.ts')).codexEngine,
  setup: {
    heartbeatFile: 'last-codex-hook.json',
    howToEnable: () =>
      isOnPath('returnslip')
        ? 'Codex skips untrusted hooks in silence. Start `codex` here, and trust them.'
        : 'Put returnslip on PATH. Then start `codex` here, and trust them.',
    projectFiles: {
      help: 'Also add hooks and a worker agent to .codex/, keeping what is there.',
      install: async (root) => (await import('./install.ts')).install(root),
      areInstalled: async (root) => (await import('./install.ts')).isInstalled(root),
    },
  },
};

function readEvent(payload: unknown): HookEvent | undefined {
  const input = payload as HookInput;
  const { cwd, session_id, agent_id: id, agent_type: type, prompt } = input;
  const message = input.last_assistant_message ?? '';
  const context = {
    cwd,
    payload,
    session: sessionOf(session_id, input.transcript_path),
    speaker: id ?? session_id,
  };
  const isStop = input.hook_event_name === 'SubagentStop';
  const transcript = (isStop ? input.agent_transcript_path : input.transcript_path) ?? undefined;
  const agent = id === undefined ? undefined : { id, type, transcript };

  switch (input.hook_event_name) {
    case 'SessionStart':
      return { ...context, kind: 'session-start' };
    case 'SessionEnd':
      return { ...context, kind: 'session-end' };
    case 'SubagentStart':
      return agent && { ...context, kind: 'start', agent, parent: session_id };
    case 'SubagentStop':
      return agent && { ...context, kind: 'stop', agent, parent: session_id, message };
    case 'UserPromptSubmit':
      if (!agent) return { ...context, kind: 'deliver', returns: [], turn: 'starts', prompt };
      // With the older tools, only the prompt tells which call spawned the agent.
      return {
        ...context,
        kind: 'start',
        agent,
        parent: session_id,
        callId: callIdOf(context.session, prompt ?? ''),
      };
    case 'PreToolUse':
      return readToolCall(input, context, agent);
    case 'PostToolUse':
      return { ...context, kind: 'deliver', returns: [], brief: briefPrintedBy(input) };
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
  const { tool_name: tool = '', tool_input: given = {} } = input;
  const { message = '', task_name: name, target = '', command = '' } = given;
  if (tool.endsWith('spawn_agent')) {
    // The newer tools name the task, and the older give only a message. The agent's own hooks read
    // that name from its rollout, so with no transcript the call gets no id.
    const key = name === undefined ? message : input.transcript_path && name;
    const id = key ? callIdOf(context.session, key) : undefined;
    return {
      ...context,
      kind: 'dispatch',
      call: { id, type: given.agent_type ?? 'default', prompt: message },
    };
  }
  if (/(?:followup_task|send_input)$/.test(tool)) {
    return {
      ...context,
      kind: 'message',
      from: agent?.id,
      to: target,
      text: message,
      resumes: true,
    };
  }
  const files = filesInPatch(command);
  return agent && files.length ? { ...context, kind: 'write', agent, files } : undefined;
}

/** The sandbox keeps `returnslip brief` from writing in `.git`, so it prints the brief for this hook. */
function briefPrintedBy({ tool_input, tool_response }: HookInput): string | undefined {
  const isOurs = /returnslip["']? brief\b/.test(tool_input?.command ?? '');
  return isOurs && typeof tool_response === 'string'
    ? /^brief: \{.*\}$/m.exec(tool_response)?.[0]
    : undefined;
}

function writeAnswer(event: HookEvent, answer: HookAnswer): string {
  // The prompt may be encrypted, so an agent is given the contract when it starts.
  if (answer.kind === 'rewrite') return '';
  const { hook_event_name: name } = event.payload as HookInput;
  if (answer.kind !== 'notice' || name !== 'Stop' || !answer.forParent) {
    return answerAsJson(name, answer);
  }
  // A parent that is about to stop has not read the result. Blocking gives it result and notice.
  return JSON.stringify({
    decision: 'block',
    reason: answer.forParent,
    systemMessage: answer.forPerson,
  });
}
