// Grades the return and, while the agent can still mend it, sends the findings back.
import type { HookAnswer } from '../contract/host.ts';
import { LIMITS } from '../contract/limits.ts';
import { withContract } from '../hosts/contract-text.ts';
import { formatMendRequest } from '../render/notices.ts';
import { hasReport } from '../report/has-report.ts';
import type { Log } from '../store/log.ts';
import { changedSince } from '../store/moved.ts';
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
  const gradings = (): number => agent.log?.all('attempt').length ?? 0;
  const before = gradings();
  const answer = await gradeAtStop(agent, hook);
  if (answer) return answer;
  unmarkRun(hook.session, agent.id);
  if (gradings() > before) keepUnheard(agent, hook);
  return undefined;
};

async function gradeAtStop(agent: Subagent, hook: Hook<'stop'>): Promise<HookAnswer | undefined> {
  const { log } = agent;
  if (!log?.all('start').length) return undefined;

  const last = normaliseText(hook.message);
  const handBack = (await agent.transcript())?.handBack;
  if (!(await owesReport(agent, handBack ?? last, hook))) {
    return stopWithReceipt(agent, log, handBack ?? last, hook);
  }

  // A report that went to the parent as a message stands, unless a later one replaces it.
  const early = log.inThisLeg('handed-back').length ? log.standingAttempt() : undefined;
  const message = normaliseText(handBack ?? (early && !hasReport(last) ? early.message : last));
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
  // A brief that came with a follow-up could not bring the contract along.
  const mayLackContract =
    !hook.host.can.rewritePrompts && outcome.grade.outcome === 'none' && log.all('leg').length > 0;
  return { kind: 'send-back', text: mayLackContract ? withContract(text) : text };
}

/** The receipt is made now, as the host may remove the agent's worktree before it delivers. */
async function stopWithReceipt(
  agent: Subagent,
  log: Log,
  message: string,
  hook: Hook,
): Promise<undefined> {
  const early = log.inThisLeg('handed-back').length ? log.standingAttempt() : undefined;
  try {
    const isDue = !early || (await changedSince(early)).length > 0;
    if (isDue) await recordReceipt(agent, hook, { message });
  } finally {
    log.append('stopped', {});
  }
}
