// Grades the return and, while the agent can still mend it, sends the findings back.
import type { Attempt } from '../contract/dispatch.ts';
import type { HookAnswer } from '../contract/host.ts';
import { LIMITS } from '../contract/limits.ts';
import { withContract } from '../hosts/contract-text.ts';
import { formatMendRequest } from '../render/notices.ts';
import { hasReport } from '../report/has-report.ts';
import type { Log } from '../store/log.ts';
import { changedSince } from '../store/changed-since.ts';
import { unmarkRun } from '../store/run-marks.ts';
import { normaliseText } from '../text/read-text.ts';
import { findSubagent, type Subagent } from './agent.ts';
import { gradeAgent } from './grade-agent.ts';
import type { Handler, Hook } from './handler.ts';
import { awaitAgent } from './polling.ts';
import { owesReport, recordReceipt } from './receipts.ts';
import { isSameMessage } from './stored.ts';
import { keepUnheard } from './unheard.ts';

export const onStop: Handler<'stop'> = async (hook) => {
  const agent = await findSubagent(hook, hook.agent);
  awaitAgent(agent, hook.parent);
  const gradedBefore = agent.log?.gradedAt;
  const answer = await gradeAtStop(agent, hook);
  if (answer) return answer;
  unmarkRun(hook.session, agent.id);
  if (agent.log?.gradedAt !== gradedBefore) keepUnheard(agent, hook);
  return undefined;
};

async function gradeAtStop(agent: Subagent, hook: Hook<'stop'>): Promise<HookAnswer | undefined> {
  const { log } = agent;
  if (!log?.has('start')) return undefined;

  const last = normaliseText(hook.message);
  const handBack = (await agent.transcript())?.handBack;
  if (!(await owesReport(agent, handBack ?? last, hook))) {
    return stopWithReceipt(agent, log, handBack ?? last, hook);
  }

  // A report that went to the parent as a message stands, unless a later one replaces it.
  const early = handedBackAttempt(log);
  const lastReport = early && !hasReport(last) ? early.message : last;
  const message = normaliseText(handBack ?? lastReport);
  if (early && isSameMessage(early, message) && !(await changedSince(early)).length) {
    return undefined;
  }

  const outcome = await gradeAgent(agent, { message, usage: {} }, hook);
  // A hand-back is delivered once, so a mended report would reach nobody.
  const wasDelivered = handBack !== undefined || log.inThisLeg('handed-back').length > 0;
  const canMend = !wasDelivered && log.inThisLeg('sent-back').length < LIMITS.mendings;
  if (outcome.kind === 'ungraded' || outcome.grade.next !== 'resume' || !canMend) return undefined;

  // Written first: if the count cannot be kept, the agent is not sent back at all.
  log.append('sent-back', {});
  const text = formatMendRequest(outcome.grade);
  // If the host cannot rewrite prompts, an agent first briefed in a follow-up has no contract yet.
  const mayLackContract =
    !hook.host.can.rewritePrompts && outcome.grade.outcome === 'none' && log.has('leg');
  return { kind: 'send-back', text: mayLackContract ? withContract(text) : text };
}

/** The grade of a report that reached the parent as a message, before the agent stopped. */
function handedBackAttempt(log: Log): Attempt | undefined {
  return log.inThisLeg('handed-back').length ? log.standingAttempt() : undefined;
}

/** The receipt is made now, as the host may remove the agent's worktree before it delivers. */
async function stopWithReceipt(
  agent: Subagent,
  log: Log,
  message: string,
  hook: Hook,
): Promise<undefined> {
  const early = handedBackAttempt(log);
  try {
    const isDue = !early || (await changedSince(early)).length > 0;
    if (isDue) await recordReceipt(agent, hook, { message });
  } finally {
    log.append('stopped', {});
  }
}
