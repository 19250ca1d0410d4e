// SubagentStop: grade the return and, while the agent can still mend it, send the findings back.
import { LIMITS } from '../contract/limits.ts';
import { readMeta, transcriptOf } from '../host/session.ts';
import { formatGrade } from '../render/grade.ts';
import { hasReport } from '../report/has-report.ts';
import { normaliseText } from '../text/read-text.ts';
import { findSubagent, termsOf } from './agent.ts';
import { gradeAgent } from './grade-agent.ts';
import type { Handler, HookInput } from './input.ts';

const MEND =
  'Mend the work or the report, so that the report is true. An honest partial result is fine. ' +
  'Leave alone any change that is not yours. Then send the whole report again, with no text ' +
  'before it: the parent sees only your last message.';

export const onStop: Handler = async (input, deadline) => {
  if (!input.agent_id) return undefined;
  const agent = await findSubagent(input, input.agent_id);
  const { log } = agent;
  if (!log?.all('start').length) return undefined;

  const last = normaliseText(input.last_assistant_message ?? '');
  const isWaiting = waitsOnChild(input);
  if (isWaiting && !hasReport(last)) return undefined;
  if (!(await termsOf(agent, input))) return void log.append('stopped', {});

  const handBack = (await agent.transcript())?.handBack;
  const wasGraded = log.inThisLeg('handed-back').length > 0;
  if (wasGraded && (handBack !== undefined || !hasReport(last))) return undefined;

  const outcome = await gradeAgent(
    agent,
    { message: normaliseText(handBack ?? last), usage: {} },
    deadline,
  );
  // A hand-back is delivered once, so a mended report would reach nobody.
  const canMend =
    !isWaiting &&
    !wasGraded &&
    handBack === undefined &&
    log.inThisLeg('sent-back').length < LIMITS.mendings;
  if (outcome.kind === 'ungraded' || outcome.grade.next !== 'resume' || !canMend) return undefined;

  // Written first: if the count cannot be kept, the agent is not sent back at all.
  log.append('sent-back', {});
  return {
    decision: 'block',
    reason: `returnslip checked your report against the disk.\n\n${formatGrade(outcome.grade)}\n${MEND}`,
  };
};

function waitsOnChild({
  background_tasks = [],
  transcript_path = '',
  agent_id,
}: HookInput): boolean {
  return background_tasks.some(
    ({ id, status }) =>
      status === 'running' &&
      readMeta(transcriptOf(transcript_path, id)).parentAgentId === agent_id,
  );
}
