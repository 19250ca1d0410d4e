import type { PatchTarget } from '../checks/request.ts';
import type { RunControl } from '../checks/run.ts';
import type { AgentRef, AgentSource, Transcript } from '../contract/agent.ts';
import type { Brief } from '../contract/brief.ts';
import type { Config } from '../contract/config.ts';
import type { Snapshot } from '../contract/snapshot.ts';
import type { Subject } from '../observe/subject.ts';
import type { ParsedMessage } from '../report/read.ts';

/** The subject to grade, with its return, terms and transcript. */
export interface GradeRequest {
  subject: Subject;
  /** The subject's files now. A caller starts to read them early, as that takes git a while. */
  now: Snapshot;
  /** The return. A patch has none. */
  parsed?: ParsedMessage;
  /**
   * Set to grade work that owes no report. `facts` runs no check, `checks` runs them if files changed,
   * and `checks-if-claimed` only if the agent says that the tests pass.
   */
  receipt?: 'facts' | 'checks' | 'checks-if-claimed';
  /** For a receipt: the agent's last message, and the agent whose transcript it is checked against. */
  ending?: { text: string; agent?: AgentRef };
  /** What the person asked for, where the subject is a turn of the main agent. */
  prompt?: string;
  /** For a subject with no dispatch to hold them. */
  brief?: Brief;
  config?: Config;

  agents: AgentSource;
  transcript?: Transcript;
  /** The file that the return was read from or, if it was piped in, its whole text. */
  returnFile?: string;
  returnText?: string;

  /** Set to run the checks in a fresh checkout. */
  fresh?: PatchTarget;
  /** Treats faults in the report's structure as warnings. */
  lenient?: boolean;
  control: RunControl;
}
