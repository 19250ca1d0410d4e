import { gradeReturn } from '../api/grade-return.ts';
import type { AgentMessage } from '../contract/agent.ts';
import { ReturnslipError, messageOf } from '../contract/errors.ts';
import type { Grade } from '../contract/grade.ts';
import { mainCheckout } from '../git/repository.ts';
import { openWorktree, readDispatch } from '../store/dispatch.ts';
import { refuseOversize } from '../text/read-text.ts';
import type { Subagent } from './agent.ts';
import type { Hook } from './handler.ts';

export type Outcome = { kind: 'graded'; grade: Grade } | { kind: 'ungraded'; reason: string };

/** Grades a message as this agent's return, and stores the grade or why there is none. */
export async function gradeAgent(
  agent: Subagent,
  agentMessage: AgentMessage,
  { host, control }: Hook,
): Promise<Outcome> {
  const { repository, log } = agent;
  try {
    if (!repository) {
      throw new ReturnslipError('repository', 'the agent did not work in a git repository.');
    }
    if (!log?.has('start')) {
      throw new ReturnslipError(
        'dispatch',
        'no baseline was recorded when the agent started. Run `returnslip doctor`.',
      );
    }
    refuseOversize(Buffer.byteLength(agentMessage.message), 'the return');
    const dispatch = readDispatch(log);
    if (!dispatch.config) {
      // Throws the config's own error if it is still broken. If it loads now, it is not used
      // either, since the agent may have edited it.
      (await import('../settings/config.ts')).loadConfig(mainCheckout(repository));
      throw new ReturnslipError(
        'config',
        'the config was broken when the agent started. Read it, then grade with ' +
          `\`returnslip check --dispatch ${agent.id}\`.`,
      );
    }
    const store = await openWorktree(dispatch, repository);
    const transcript = await agent.transcript();
    const { grade, noVerdict } = await gradeReturn(
      { ...agentMessage, agentId: agent.id },
      {
        subject: { kind: 'dispatch', dispatch, store },
        transcript,
        agents: host,
        control,
      },
    );
    return noVerdict ? { kind: 'ungraded', reason: noVerdict.message } : { kind: 'graded', grade };
  } catch (error) {
    const reason = reasonOf(error);
    log?.append('ungraded', { reason });
    return { kind: 'ungraded', reason };
  }
}

export function reasonOf(error: unknown): string {
  return error instanceof ReturnslipError
    ? error.message
    : `returnslip itself failed: ${messageOf(error)}`;
}
