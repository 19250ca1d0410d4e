import type { RunControl } from '../checks/run.ts';
import type { Grade } from '../contract/grade.ts';
import { hostAgents } from '../hosts/agents.ts';
import { refuseOversize } from '../text/read-text.ts';
import { gradeReturn, requireVerdict } from './grade-return.ts';
import { loadTranscript, locateSubject, withSubject, type SubjectOptions } from './subject.ts';

export interface CheckOptions extends SubjectOptions, RunControl {
  /** The agent's transcript, which proves its preload and shows what it wrote. */
  transcript?: string;
  /** Runs the checks in a throwaway checkout of the baseline plus the agent's changes. */
  fresh?: boolean;
  /** Treats faults in the report's structure as warnings. */
  lenient?: boolean;
  /** The file that the return was read from. If it is in the worktree, it is nobody's change. */
  returnFile?: string;
}

/**
 * Grades a subagent's return against the disk. An unusable return is a value. Rejects with a
 * `ReturnslipError` only when no verdict is possible.
 */
export async function check(text: string, options: CheckOptions = {}): Promise<Grade> {
  refuseOversize(Buffer.byteLength(text), 'the return');
  const agentMessage = hostAgents.unwrap(text);
  const located = await locateSubject(options);
  const transcript = await loadTranscript(located.dispatch, options.transcript);
  const { returnFile, lenient, signal, onCheck, onStep } = options;
  return withSubject(located, async (subject) => {
    const graded = await gradeReturn(agentMessage, {
      subject,
      transcript,
      returnFile,
      returnText: text,
      lenient,
      agents: hostAgents,
      fresh: options.fresh ? {} : undefined,
      control: { signal, onCheck, onStep },
    });
    return requireVerdict(graded, signal);
  });
}
