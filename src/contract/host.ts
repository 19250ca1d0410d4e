// A host that runs returnslip's hooks. Each folder of hosts/ translates its own payloads to these.
import type { AgentMessage, AgentSource, AgentTerms } from './agent.ts';
import type { Engine } from './engine.ts';

export interface Host extends AgentSource {
  /** The product's name, as a person knows it. */
  title: string;
  can: Abilities;
  /** Nothing for an event that needs no answer. */
  readEvent(payload: unknown): HookEvent | undefined;
  /** The text that the hook prints. */
  writeAnswer(event: HookEvent, answer: HookAnswer): string;
  /** Nothing for a type of agent that has no definition. */
  termsOfType(type: string, project: string): Promise<AgentTerms | undefined>;
  /** Reads an agent's definition file, for `begin --agent`. */
  termsOfFile?(file: string, project: string): Promise<AgentTerms>;
  /** Recognises a transcript that was named without its host. The default host needs no test. */
  wroteTranscript?(file: string): boolean;
  /** The tool with which a parent writes to an agent. */
  messageTool: string;
  /** Told to the main agent as a session starts, where no skill explains how to delegate. */
  introduction?: string;
  /** Runs a job's agent, if `jobs.engine` names this host. */
  engine(): Promise<Engine>;
  setup: HostSetup;
}

export interface Abilities {
  /** An event brings each result to the parent. Otherwise the parent's hooks poll for endings. */
  announceResults: boolean;
  /** A hook may add to a prompt. Otherwise an agent is told its terms as it starts. */
  rewritePrompts: boolean;
  /** Each call that starts an agent has an id of its own. Otherwise a retry may repeat an id. */
  identifyCalls: boolean;
}

/** The parts of `init` and `doctor` that differ between hosts. */
export interface HostSetup {
  /** The file in the state folder whose time says when a hook last ran. */
  heartbeatFile: string;
  /** The fix that `doctor` gives while no hook has run. */
  howToEnable(): string;
  /** The program whose `--version` prints the title, and the oldest one that runs our hooks. */
  version?: { program: string; oldest: string };
  /** For a host whose hooks are files of the project. `init --NAME` writes them. */
  projectFiles?: {
    help: string;
    /** Gives the lines to print. */
    install(root: string): Promise<string[]>;
    areInstalled(root: string): Promise<boolean>;
  };
}

export interface HookContext {
  cwd: string;
  /** The folder that the session was started in. A shell's `cd` moves `cwd` away from it. */
  project?: string;
  session: string;
  /** Where results are polled for: the id of the agent whose hook this is, even if that is the main agent. */
  speaker?: string;
  /** As the host sent it, for the same host to build its answer on. */
  payload: unknown;
}

/** The tool call that starts an agent. */
export interface AgentCall {
  id?: string;
  type?: string;
  prompt: string;
  /** The name under which the parent can message the agent. */
  nickname?: string;
}

/** The agent that an event is about. */
export interface EventAgent {
  id: string;
  type?: string;
  transcript?: string;
}

export interface ReturnEvent extends AgentMessage {
  agentId: string;
  /** The return came as a message, before the agent stopped. */
  early?: boolean;
  /** The agent has only been launched, on another machine. */
  remote?: boolean;
}

export type HookEvent = HookContext &
  (
    | { kind: 'dispatch'; call: AgentCall & { type: string } }
    | { kind: 'message'; from?: string; to: string; text: string; resumes?: boolean }
    /** `parent` is who awaits it, unless its own record names another. */
    | { kind: 'start'; agent: EventAgent; parent?: string; callId?: string }
    | { kind: 'write'; agent: EventAgent; files: string[] }
    | { kind: 'stop'; agent: EventAgent; parent?: string; message: string }
    /** A moment at which the parent can be told something. `brief` is one that it has just set. */
    | {
        kind: 'deliver';
        returns: ReturnEvent[];
        call?: AgentCall;
        turn?: 'starts' | 'ends';
        /** As a turn starts, the prompt. As it ends, the main agent's last words. */
        prompt?: string;
        message?: string;
        brief?: string;
      }
    | { kind: 'session-start' }
    | { kind: 'session-end' }
  );

export type HookAnswer =
  /** Refuses the tool call. */
  | { kind: 'deny'; text: string }
  /** Lets a dispatch or a message through, with this text in place of its own. */
  | { kind: 'rewrite'; text: string }
  /** Adds to what an agent knows as it starts. */
  | { kind: 'instruct'; text: string }
  /** Keeps the agent from stopping, and tells it why. */
  | { kind: 'send-back'; text: string }
  | ({ kind: 'notice' } & Notice);

export interface Notice {
  /** Goes beside the results, in the parent's context. */
  forParent?: string;
  /** Is shown in the host's interface, and to no model. */
  forPerson?: string;
}
