import type { AgentMessage } from '../contract/agent.ts';
import type { Grade } from '../contract/grade.ts';
import type { GradeRequest } from '../grade/request.ts';
import { readSubject } from '../observe/subject.ts';
import type { Graded } from './grade.ts';

type ReturnOptions = Omit<GradeRequest, 'now' | 'parsed'>;

/** Grades an unwrapped return. Git reads the worktree while the parser and the judge are loaded. */
export async function gradeReturn(message: AgentMessage, options: ReturnOptions): Promise<Graded> {
  const reading = readSubject(options.subject);
  const parsing = import('../report/read.ts').then(({ readReturn }) => readReturn(message));
  const loading = parsing.then(letGitAnswer).then(() => import('./grade.ts'));
  // Waiting for all three keeps an early failure from becoming an unhandled rejection.
  await Promise.allSettled([reading, parsing, loading]);
  const { gradeAndRecord } = await loading;
  return gradeAndRecord({ ...options, parsed: await parsing, now: await reading });
}

/** Returns the grade, or throws the reason why it has no verdict. */
export function requireVerdict({ grade, noVerdict }: Graded, signal?: AbortSignal): Grade {
  signal?.throwIfAborted();
  if (noVerdict) throw noVerdict;
  return grade;
}

/**
 * Loading the judge blocks the event loop. A few turns of the loop first let Node notice that a git
 * process has ended, and start the next one.
 */
async function letGitAnswer(): Promise<void> {
  for (let turn = 0; turn < 3; turn++) await new Promise(setImmediate);
}
