// The parts of the host's hook protocol that returnslip uses.

export interface AgentResult {
  status?: string;
  agentId?: string;
  /** In place of `agentId`, for an agent that runs on another machine. */
  taskId?: string;
  /** Text blocks, of which the first `harnessNoteCount` are the host's. */
  content?: { text?: string }[];
  harnessNoteCount?: number;
  totalTokens?: number;
  totalToolUseCount?: number;
  totalDurationMs?: number;
  /** Of SendMessage, where a resume returns in the foreground. */
  inlineHandback?: AgentResult;
  pin?: { id?: string };
  /** Of a forked skill. */
  result?: string;
}

interface ToolInput {
  prompt?: string;
  subagent_type?: string;
  name?: string;
  to?: string;
  message?: unknown;
  file_path?: string;
  notebook_path?: string;
}

export interface HookInput {
  hook_event_name: string;
  cwd: string;
  /** Always the parent session's. */
  transcript_path?: string;
  agent_id?: string;
  agent_type?: string;
  agent_transcript_path?: string;
  last_assistant_message?: string;
  background_tasks?: { id: string; status?: string }[];
  prompt?: string;
  tool_name?: string;
  tool_use_id?: string;
  tool_input?: ToolInput;
  tool_response?: AgentResult;
  error?: string;
}
