// What a host knows of its agents, in a form that is the same for every host.
import type { Brief } from './brief.ts';
import type { Terms } from './dispatch.ts';
import type { Usage } from './grade.ts';
import type { PreloadedSkill } from './token.ts';

/** `overtaken` is a report from earlier in the transcript, after which the agent went on. */
export type CutOff = 'turn-limit' | 'api-error' | 'killed' | 'overtaken';

/** A return, out of the host's wrapper. */
export interface AgentMessage {
  /** The text that the agent itself wrote. */
  message: string;
  /** Set where the host says that the run ended early. */
  cutOff?: CutOff;
  agentId?: string;
  /** The worktree that the host says it gave the agent. */
  worktree?: string;
  usage: Usage;
}

/** One agent of a session or, with no id, the session's main agent. */
export interface AgentRef {
  /** A key of the registry in hosts/. The first release stored none. */
  host?: string;
  session: string;
  id?: string;
  /** Its transcript, where that was named and need not be looked for. */
  transcript?: string;
  /** The byte of its transcript from which to read. Default: the first. */
  offset?: number;
}

export interface AgentInfo {
  type?: string;
  /** The few words with which its parent described the task. */
  task?: string;
  /** The name under which it can be written to, where the host keeps that. */
  nickname?: string;
  /** The host may have encrypted its prompt, and any brief in it. */
  mayHideBrief?: boolean;
  /** The id of the tool call that started it. */
  callId?: string;
  /** The subagent that started it, if the main agent did not. */
  parentId?: string;
  /** Its parent, and a person, could go on working while it ran. */
  background: boolean;
}

/** A tool call with its result, or some other text that the host put before the agent. */
export interface Step {
  /** `inert` runs nothing, as a list of tasks does. `other` may do anything, as an MCP tool may. */
  kind: 'prompt' | 'shell' | 'edit' | 'read' | 'search' | 'helper' | 'inert' | 'other';
  /** The tool's name. For a prompt, its source: `person` is a person's or a parent's own words. */
  tool: string;
  /** The language of a `shell` step's command, where that is not Bash. */
  shell?: 'PowerShell';
  /** The prompt, the command, or the values of the call's arguments. */
  input: string;
  output: string;
  /** The absolute paths that an `edit` or a `read` names. */
  files: string[];
  /** Those that an `edit` wrote whole, and not by naming the lines to replace. */
  overwritten?: string[];
  /** Those that an `edit` moved. */
  renames?: (readonly [from: string, to: string])[];
  cwd: string;
  /** In milliseconds since the epoch. A start that is not known is 0, and such an end is infinite. */
  from: number;
  to: number;
  hasFailed: boolean;
  /** The host, a hook or a person kept it from running. */
  wasRefused: boolean;
  /** The command went on running after its result, so `output` is incomplete. */
  isInBackground: boolean;
}

/** The part of a transcript that grading needs. */
export interface Transcript {
  prompt: string;
  preloads: PreloadedSkill[];
  /** Tokens that the agent came by later, by reading or invoking a skill. */
  tokensRead: Set<string>;
  totalTokens: number;
  /** The one that answered last. */
  model?: string;
  /** Of the last leg: the last text that holds a report, and what was handed back. */
  lastReport?: string;
  handBack?: string;
  /** How its last run ended, where the host tells that only here. */
  ending?: Pick<AgentMessage, 'message' | 'cutOff'> & { at: number };
  /** When an edit tool last wrote each absolute path. */
  edits: Map<string, number>;
  /** The edited files that were written whole, and not by naming the lines to replace. */
  overwrites: Map<string, number>;
  /** When its shell commands seem to have written each path. A closing slash means a whole folder. */
  shellWrites: Map<string, number>;
  /** The shell's writes that a formatter or a package manager made. */
  amendments: Map<string, number>;
  /** Its moves of files and folders, in order. `mv a b` gives two, as `b` may be a folder. */
  renames: { from: string; to: string; at: number }[];
  /** When it last discarded uncommitted work without naming files. */
  discardedAt?: number;
  /** When it last did so for good. `git stash` keeps the work, and does not count. */
  wipedAt?: number;
  /** When git last put each absolute path back as it was committed. */
  reverts: Map<string, number>;
  /** The text and output of each command that made commits. */
  commitCommands: string[];
  /** The calls that may have written anything, as a script or an MCP tool may. */
  openCalls: OpenCall[];
  /** When each tool call ended. */
  callTimes: number[];
  /** When it last read each file, with a tool or with `cat`. */
  reads: Map<string, number>;
  /** The latest shell commands that did more than read. */
  lastCommands: Step[];
  /** The helpers that it left running, and that have not come back. */
  helpersOut: Set<string>;
  /** False while it holds only the prompt, which shows nothing of what the agent did. */
  hasReplies: boolean;
}

export interface OpenCall {
  /** When it ran, in milliseconds since the epoch. An end that is not known is infinite. */
  from: number;
  to: number;
  moves: GitMove[];
}

/** A git command's effect: move HEAD, drop a stash or a branch, stage, begin a merge, rewrite. */
export type GitMove = 'head' | 'stash' | 'branch' | 'index' | 'merge' | 'history';

/** The terms that an agent's definition file sets. */
export interface AgentTerms {
  agent: NonNullable<Terms['agent']>;
  preloadsContract: boolean;
  /** The role that a brief need not repeat. */
  role?: Brief['role'];
}

/** The part of a host that grading asks. */
export interface AgentSource {
  unwrap(text: string): AgentMessage;
  describe(agent: AgentRef): AgentInfo;
  /** Whether agents of this type have no tool to write with. */
  isReadOnly(type: string): boolean;
  /** Whether the host gave the agent `root` as a worktree of its own. */
  hasOwnWorktree(agent: AgentRef, root: string): boolean;
  /** Nothing if it has none. Tool calls from before `since` are left out. */
  readTranscript(agent: AgentRef, since?: number): Promise<Transcript | undefined>;
  /** Visits its steps as they ended. False if it has no transcript, or a part could not be read. */
  readSteps(agent: AgentRef, visit: (step: Step) => void): Promise<boolean>;
  /** In bytes, for a later `offset`. It is 0 if there is no transcript yet. */
  transcriptSize(agent: AgentRef): number;
  /** The agents that it started, and those that they started. */
  helpersOf(agent: AgentRef): AgentRef[];
}
