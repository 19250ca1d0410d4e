// A receipt for each agent that owes no report.
import type { MadeReceipt } from '../api/grade.ts';
import { makeReceipt } from '../api/receipt.ts';
import type { Notice, ReturnEvent } from '../contract/host.ts';
import type { Receipt } from '../contract/receipt.ts';
import type { Repository } from '../git/repository.ts';
import type { GradeRequest } from '../grade/request.ts';
import { formatReceiptNotice } from '../render/notices.ts';
import { receiptForPerson } from '../render/person.ts';
import { hasReport } from '../report/has-report.ts';
import { depthOfTurn } from '../settings/turns.ts';
import { agentOf, openWorktree, readDispatch, type Dispatch } from '../store/dispatch.ts';
import { termsOf, type Subagent } from './agent.ts';
import type { Hook } from './handler.ts';
import { wasToldAtHandBack } from './stored.ts';

/** Makes and stores the receipt of an agent's run. Nothing if the config turns receipts off. */
export async function recordReceipt(
  agent: Subagent,
  hook: Hook,
  { wasKilled = false, message }: { wasKilled?: boolean; message?: string } = {},
): Promise<Receipt | undefined> {
  const { repository, log } = agent;
  if (!repository || !log?.has('start')) return undefined;
  const dispatch = readDispatch(log);
  if (dispatch.config?.receipts === 'off' && !dispatch.host?.is_turn) return undefined;

  // A person who has just stopped an agent is not kept waiting for a suite.
  const depth = wasKilled ? 'facts' : configuredDepth(dispatch);
  const made = await receiptOf({ agent, repository, dispatch }, hook, depth, message);
  log.append('attempt', made);
  return made.receipt;
}

function configuredDepth({ host, config }: Dispatch): GradeRequest['receipt'] {
  if (host?.is_turn) return depthOfTurn(config ?? {});
  return config?.receipts === 'checks' ? 'checks' : 'facts';
}

async function receiptOf(
  { agent, repository, dispatch }: { agent: Subagent; repository: Repository; dispatch: Dispatch },
  hook: Hook,
  depth: GradeRequest['receipt'],
  message?: string,
): Promise<MadeReceipt> {
  const { host, control } = hook;
  const text = hook.kind === 'deliver' && dispatch.host?.is_turn ? hook.message : message;
  return makeReceipt({
    subject: { kind: 'dispatch', dispatch, store: await openWorktree(dispatch, repository) },
    receipt: depth,
    ending: text === undefined ? undefined : { text, agent: agentOf(dispatch) },
    prompt: dispatch.host?.prompt,
    // A config that could not be read is no reason to keep quiet about lost work.
    config: {},
    transcript: await agent.transcript(),
    agents: host,
    control,
  });
}

/**
 * An agent with terms owes a report, with one exception. If only the config's `agents` lists its type,
 * it may have been asked a plain question. So if it answered in prose and changed nothing, it gets a receipt.
 */
export async function owesReport(agent: Subagent, message: string, hook: Hook): Promise<boolean> {
  const terms = await termsOf(agent, hook);
  const { repository, log } = agent;
  if (!terms?.by_config_only) return terms !== undefined;
  if (hasReport(message) || !repository || !log?.latest('start')?.config) return true;
  if (log.inThisLeg('sent-back').length) return true;
  const standing = log.standingAttempt();
  if (standing) return standing.receipt === undefined;

  const dispatch = readDispatch(log);
  const { receipt } = await receiptOf({ agent, repository, dispatch }, hook, 'facts');
  return receipt.files.length + receipt.unattributed.length + receipt.commits.length > 0;
}

/** The notice for the parent and the person when an agent that owes no report returns. */
export async function receiptNotice(
  agent: Subagent,
  { cutOff, early, usage, message }: ReturnEvent,
  hook: Hook,
): Promise<Notice> {
  const { log } = agent;
  if (!log?.has('start')) return {};
  const wasTold = !early && wasToldAtHandBack(log);
  // A run that was cut off fires no stop event.
  const stored = cutOff === undefined ? log.standingAttempt()?.receipt : undefined;
  const receipt =
    stored ?? (await recordReceipt(agent, hook, { wasKilled: cutOff === 'killed', message }));
  log.append(early ? 'handed-back' : 'stopped', { usage });
  if (!receipt || (stored && wasTold)) return {};
  return {
    forParent: formatReceiptNotice(receipt),
    forPerson: receiptForPerson(agent, receipt, log.latest('start')?.config?.notify),
  };
}
