// Each turn of the main agent is a dispatch, with a receipt for the person.
import { LIMITS } from '../contract/limits.ts';
import { takeBaseline } from '../dispatch/record.ts';
import { mainCheckout, tryRepository, type Repository } from '../git/repository.ts';
import { watchesTurns } from '../settings/turns.ts';
import { keptObjects } from '../store/files.ts';
import { dispatchIds, Log } from '../store/log.ts';
import { pruneDaily, removeLog } from '../store/prune.ts';
import { MAIN_RUN, markRun } from '../store/run-marks.ts';
import { digest } from '../text/digest.ts';
import type { Subagent } from './agent.ts';
import type { Hook } from './handler.ts';
import { recordReceipt } from './receipts.ts';
import { keepUnheard } from './unheard.ts';

const MAIN_AGENT = 'the main agent';

export async function finishTurn(hook: Hook<'deliver'>): Promise<void> {
  const repository = await tryRepository(hook.project ?? hook.cwd);
  if (repository) await endTurn(repository, hook);
}

/** Takes the baseline of a turn. An interrupt fires no event, so the last turn may end only now. */
export async function startTurn(hook: Hook<'deliver'>): Promise<void> {
  const repository = await tryRepository(hook.project ?? hook.cwd);
  if (!repository) return;
  const config = (await import('./terms.ts')).readableConfig(mainCheckout(repository));
  if (!config || !watchesTurns(config)) return;
  await endTurn(repository, hook);

  const baseline = await takeBaseline(keptObjects(repository), Promise.resolve(config));
  const host = {
    name: hook.host.name,
    agent_type: 'main',
    session: hook.session,
    is_turn: true,
    prompt: hook.prompt?.slice(0, LIMITS.promptCharacters),
  };
  new Log(repository, prefixOf(hook) + Date.now().toString(36)).append('start', {
    ...baseline,
    config,
    host,
  });
  markRun(repository, hook.session, MAIN_RUN);
  pruneDaily(repository, config.expire_days ?? LIMITS.expireDays);
}

async function endTurn(repository: Repository, hook: Hook<'deliver'>): Promise<void> {
  const id = dispatchIds(repository).findLast((each) => each.startsWith(prefixOf(hook)));
  const log = id === undefined ? undefined : new Log(repository, id);
  const start = log?.latest('start');
  if (!log?.isRunning || !start) return;

  const agent: Subagent = {
    id: log.id,
    type: MAIN_AGENT,
    background: true,
    repository,
    log,
    transcript: () => hook.host.readTranscript({ session: hook.session }, start.snapshot.taken_at),
  };
  const receipt = (await recordReceipt(agent, hook, { wasKilled: hook.turn === 'starts' }))!;
  const { files, unattributed, commits, findings } = receipt;
  // Most turns only talk.
  if (![files, unattributed, commits, findings].some(({ length }) => length)) {
    removeLog(repository, log);
  } else keepUnheard(agent, hook);
}

/** The ids of one session's turns share this, and sort by time. */
function prefixOf({ session }: Hook): string {
  return `turn-${digest(session).slice(0, 6)}-`;
}
