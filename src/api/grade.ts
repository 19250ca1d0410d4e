// Grades a subject, words the grade and stores it. Every front end comes through here.
import type { Attempt } from '../contract/dispatch.ts';
import { ReturnslipError, messageOf } from '../contract/errors.ts';
import type { Grade } from '../contract/grade.ts';
import type { AgentActivity, Receipt } from '../contract/receipt.ts';
import { markCredentials, type GradedWork } from '../dispatch/mark-credentials.ts';
import { judgeSubject } from '../grade/flow.ts';
import type { GradeRequest } from '../grade/request.ts';
import { observeAgentActivity } from '../observe/agent-activity.ts';
import { dispatchOf } from '../observe/subject.ts';
import { publishGrade, publishReceipt } from '../render/publish.ts';
import type { Judgement } from '../rules/judge.ts';

export interface Graded {
  /** As it is published and stored. */
  grade: Grade;
  judgement: Judgement;
  /** Why there is no verdict, if there is none. The findings are in the grade all the same. */
  noVerdict?: ReturnslipError;
}

/** A receipt, in the form in which a dispatch stores it. */
export type MadeReceipt = Omit<Attempt, 'version'> & { receipt: Receipt };

export async function gradeAndRecord(request: GradeRequest): Promise<Graded> {
  const { subject, parsed, control } = request;
  const dispatch = dispatchOf(subject);
  const { grade, judgement } = await judgeAndWord(request);
  const noVerdict = whyNoVerdict(grade, control.signal);

  const message = parsed?.agentMessage.message ?? '';
  dispatch?.log.append('attempt', {
    message,
    model: request.transcript?.model,
    ...(await withCredentials(request, { grade, ...judgement.left })),
  });
  if (noVerdict) dispatch?.log.append('ungraded', { reason: noVerdict.message });
  return { grade, judgement, noVerdict };
}

export async function gradeReceipt(request: GradeRequest): Promise<MadeReceipt> {
  const { grade, judgement } = await judgeAndWord(request);
  const receipt = publishReceipt(judgement, grade, await activityIn(request));
  return {
    message: '',
    model: request.transcript?.model,
    ...(await withCredentials(request, { grade, receipt, ...judgement.left })),
  };
}

async function activityIn({
  subject,
  transcript,
  ending,
}: GradeRequest): Promise<AgentActivity | undefined> {
  if (!transcript) return undefined;
  const since = dispatchOf(subject)?.legs.at(-1)?.snapshot.taken_at ?? 0;
  const { root } = subject.store.repository;
  return observeAgentActivity(transcript, { root, since, lastText: ending?.text });
}

async function withCredentials<Stored extends GradedWork>(
  { subject }: GradeRequest,
  work: Stored,
): Promise<Stored & Pick<Attempt, 'credentials'>> {
  const dispatch = dispatchOf(subject);
  return dispatch
    ? { ...work, credentials: await markCredentials(subject.store, dispatch, work) }
    : work;
}

async function judgeAndWord(request: GradeRequest): Promise<Graded> {
  const { subject, parsed, transcript } = request;
  const judgement = await judgeSubject(request);
  const grade = publishGrade(judgement, {
    dispatch: dispatchOf(subject)?.id ?? null,
    agent_id: parsed?.agentMessage.agentId ?? null,
    usage: {
      ...(transcript && { total_tokens: transcript.totalTokens }),
      ...parsed?.agentMessage.usage,
    },
  });
  return { grade, judgement };
}

/** A check with no result leaves no verdict, unless an error has made the report unusable anyway. */
function whyNoVerdict(
  { status, findings }: Grade,
  signal?: AbortSignal,
): ReturnslipError | undefined {
  const undecided = findings.find(({ code }) => code === 'check-no-result');
  if (status === 'unusable' || !undecided) return undefined;
  const cause = signal?.aborted ? messageOf(signal.reason) : `${undecided.found}. ${undecided.fix}`;
  return new ReturnslipError('check', cause);
}
