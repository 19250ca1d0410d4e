// Puts each verdict or receipt beside its result, in the parent's context, and tells the person.
import type { Config } from '../contract/config.ts';
import type { HookAnswer, Notice, ReturnEvent } from '../contract/host.ts';
import { LIMITS } from '../contract/limits.ts';
import {
  formatNoReceipt,
  formatParentNotice,
  formatUngraded,
  UNREAD_BRIEF,
} from '../render/notices.ts';
import { type Named, ungradedForPerson, verdictForPerson } from '../render/person.ts';
import { hasReport } from '../report/has-report.ts';
import { changedSince } from '../store/changed-since.ts';
import { MAIN_RUN, unmarkRun } from '../store/run-marks.ts';
import { findSubagent, type Subagent } from './agent.ts';
import { gradeAgent, type Outcome, reasonOf } from './grade-agent.ts';
import type { Handler, Hook } from './handler.ts';
import { keepNextBrief } from './instructions.ts';
import { collectReturns } from './polling.ts';
import { owesReport, receiptNotice } from './receipts.ts';
import { gradesSentBack, storedOutcome, wasToldAtHandBack } from './stored.ts';
import { finishTurn, startTurn } from './turns.ts';
import { settleUnheard, tellUnheard, tellVanished } from './unheard.ts';

export const deliver: Handler<'deliver'> = async (hook) => {
  const notices: Notice[] = hook.brief ? [await keepNextBrief(hook, hook.brief)] : [];
  const returns = hook.host.can.announceResults ? hook.returns : await collectReturns(hook);
  for (const returned of returns) {
    const notice = await noticeOf(returned, { ...hook, returns }).catch((error: unknown) =>
      ungraded({ id: returned.agentId, type: '' }, reasonOf(error)),
    );
    notices.push(notice);
  }
  // A parent that is given a result goes on with its turn.
  const isBetweenTurns = hook.turn === 'starts' || (hook.turn === 'ends' && !returns.length);
  if (isBetweenTurns || returns.length) notices.push(...tellVanished(hook));
  if (isBetweenTurns) unmarkRun(hook.session, MAIN_RUN);
  // A turn that cannot be recorded must not cost the parent its verdicts.
  if (hook.turn === 'starts') await startTurn(hook).catch(() => undefined);
  else if (isBetweenTurns) await finishTurn(hook).catch(() => undefined);
  if (isBetweenTurns) notices.push(...(await tellUnheard(hook).catch(() => [])));
  return joinNotices(notices);
};

function joinNotices(notices: Notice[]): HookAnswer | undefined {
  const joined = (key: keyof Notice): string | undefined =>
    notices.flatMap((notice) => notice[key] ?? []).join('\n') || undefined;
  const [forParent, forPerson] = [joined('forParent'), joined('forPerson')];
  return (forParent ?? forPerson) ? { kind: 'notice', forParent, forPerson } : undefined;
}

async function noticeOf(returned: ReturnEvent, hook: Hook<'deliver'>): Promise<Notice> {
  const agent = await findSubagent(hook, { id: returned.agentId, type: hook.call?.type });
  const notice = (await owesReport(agent, returned.message, hook))
    ? await verdictNotice(agent, returned, hook)
    : await receiptNotice(agent, returned, hook).catch((error: unknown) => ({
        forParent: formatNoReceipt(agent, reasonOf(error)),
      }));
  const mayHaveMissedBrief =
    agent.mayHideBrief && notice.forParent && !agent.log?.latest('terms')?.is_briefed;
  const forParent = mayHaveMissedBrief ? notice.forParent + UNREAD_BRIEF : notice.forParent;
  return settleUnheard(agent, { ...notice, forParent }, hook);
}

function ungraded(agent: Named, reason: string, level?: Config['notify']): Notice {
  return {
    forParent: formatUngraded(agent, reason),
    forPerson: ungradedForPerson(agent, reason, level),
  };
}

async function verdictNotice(
  agent: Subagent,
  returned: ReturnEvent,
  hook: Hook<'deliver'>,
): Promise<Notice> {
  const { log } = agent;
  const level = log?.latest('start')?.config?.notify;
  if (returned.remote) return ungraded(agent, 'the agent runs on another machine.', level);
  const stored = log && storedOutcome(log, returned);
  const outcome = stored ?? (await outcomeOfReturn(agent, returned, hook));
  const wasTold = stored && wasToldAtHandBack(log);
  if (log?.has('start') && !stored?.isOfEarlierLeg) {
    log.append(returned.early ? 'handed-back' : 'stopped', { usage: returned.usage });
  }

  if (outcome.kind === 'ungraded') return ungraded(agent, outcome.reason, level);
  const { grade } = outcome;
  const own = new Set(stored?.attempt?.changes.map(({ path }) => path));
  const moved = stored?.attempt && own.size ? await changedSince(stored.attempt) : [];
  const forParent = formatParentNotice({
    agent,
    grade: { ...grade, usage: { ...grade.usage, ...returned.usage } },
    earlier: log && !stored?.isOfEarlierLeg ? gradesSentBack(log) : [],
    moved: moved.filter((path) => own.has(path)),
    room: LIMITS.verdictCharacters / hook.returns.length,
    messageTool: hook.host.messageTool,
  });
  return { forParent, forPerson: wasTold ? undefined : verdictForPerson(agent, grade, level) };
}

/** Grades a return that has no stored grade: it fired no stop event, or came before the stop. */
async function outcomeOfReturn(
  agent: Subagent,
  returned: ReturnEvent,
  hook: Hook,
): Promise<Outcome> {
  if (hasReport(returned.message)) return gradeAgent(agent, returned, hook);
  const { handBack, lastReport } = (await agent.transcript()) ?? {};
  if (handBack !== undefined) return gradeAgent(agent, { ...returned, message: handBack }, hook);
  const early = lastReport && {
    message: lastReport,
    cutOff: returned.cutOff ?? ('overtaken' as const),
  };
  return gradeAgent(agent, { ...returned, ...early }, hook);
}
