// Each turn of the main agent is a dispatch, with a receipt for the person. This runs on every
// prompt, so each step returns as early as it can.
import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '../contract/limits.ts';
import { mainCheckout, tryRepository, type Repository } from '../git/repository.ts';
import { mayHoldStatement } from '../report/statements/gist.ts';
import { configForTurns } from '../settings/turns.ts';
import { changedSomething } from '../store/changed-something.ts';
import { keptObjects } from '../store/files.ts';
import { recordHeartbeat } from '../store/heartbeat.ts';
import { Log } from '../store/log.ts';
import { pruneIfDue, removeLog } from '../store/prune.ts';
import { MAIN_RUN, markRun } from '../store/run-marks.ts';
import { baselineTimeLimit, markSlow, unmarkSlow } from '../store/slow-baseline.ts';
import type { Subagent } from './agent.ts';
import type { Hook } from './handler.ts';
import { transcriptOfTurn, turnPrefixOf, unfinishedTurn, wroteNothing } from './quiet-turn.ts';
import { recordReceipt } from './receipts.ts';
import { keepUnheard } from './unheard.ts';

const MAIN_AGENT = 'the main agent';

export async function finishTurn(hook: Hook<'deliver'>): Promise<void> {
  const repository = await tryRepository(hook.project ?? hook.cwd);
  const log = repository && unfinishedTurn(repository, hook.session);
  if (log) await endTurn(repository, log, hook);
}

/** Takes the baseline of a turn. An interrupt fires no event, so the last turn may end only now. */
export async function startTurn(hook: Hook<'deliver'>): Promise<void> {
  const { host, session } = hook;
  const repository = await tryRepository(hook.project ?? hook.cwd);
  if (!repository) return;
  const config = await configForTurns(mainCheckout(repository));
  if (!config) return;
  // In a read-only repository this throws, before the prompt has waited for git.
  recordHeartbeat(repository, host);
  const interrupted = unfinishedTurn(repository, session);
  // A damaged record must not keep the session's later turns from being checked.
  const earlierPrompt =
    interrupted && (await endInterrupted(repository, interrupted, hook).catch(() => undefined));

  const timeLimit = baselineTimeLimit(repository);
  if (!timeLimit) return;
  const offset = host.transcriptSize({ session });
  const { takeBaseline } = await import('../dispatch/record.ts');
  const taking = takeBaseline(keptObjects(repository), Promise.resolve(config));
  const baseline = await within(timeLimit, taking);
  if (!baseline) return markSlow(repository);
  unmarkSlow(repository);

  // A subagent's result arrives as a prompt, but the person did not write it. A prompt that
  // interrupts a turn adds to that turn's prompt.
  const isResult = host.can.announceResults && hook.returns.length > 0;
  const asked = [isResult ? undefined : hook.prompt, earlierPrompt].filter(Boolean);
  const prompt = asked.join('\n').slice(0, LIMITS.promptCharacters);
  const log = new Log(repository, turnPrefixOf(session) + Date.now().toString(36));
  log.append('start', {
    ...baseline,
    config,
    host: { name: host.name, agent_type: 'main', session, is_turn: true, prompt, offset },
  });
  markRun(repository, session, MAIN_RUN);
  pruneIfDue(repository, log, baseline.snapshot.taken_at);
}

/** Nothing if the work takes longer. The clock decides, as synchronous work delays the timer. */
async function within<Result>(
  milliseconds: number,
  work: Promise<Result>,
): Promise<Result | undefined> {
  const deadline = performance.now() + milliseconds;
  const timer = sleep(milliseconds, undefined, { ref: false });
  const result = await Promise.race([work, timer]);
  return performance.now() > deadline ? undefined : result;
}

/** Gives the prompt of the interrupted turn. */
async function endInterrupted(
  repository: Repository,
  log: Log,
  hook: Hook<'deliver'>,
): Promise<string | undefined> {
  const { host } = log.latest('start')!;
  await endTurn(repository, log, hook);
  return host?.prompt;
}

async function endTurn(repository: Repository, log: Log, hook: Hook<'deliver'>): Promise<void> {
  const wasInterrupted = hook.turn === 'starts';
  const transcript = await transcriptOfTurn(log, hook.host);
  if (wroteNothing(transcript) && !mayHoldStatement(hook.message ?? '')) {
    return removeLog(repository, log);
  }
  // Hours after an interrupt, the tree no longer shows what the turn did. Its baseline stays.
  if (wasInterrupted && !log.isRunning) return log.append('stopped', {});

  const agent: Subagent = {
    id: log.id,
    type: MAIN_AGENT,
    background: true,
    repository,
    log,
    transcript: () => Promise.resolve(transcript),
  };
  await recordReceipt(agent, hook, { wasKilled: wasInterrupted }).catch((error: unknown) => {
    // Otherwise the next prompt would grade this turn, together with the person's later edits.
    log.append('stopped', {});
    throw error;
  });
  const attempt = log.latest('attempt')!;
  const isAtFault = attempt.grade.findings.some(({ severity }) => severity !== 'note');
  if (isAtFault) keepUnheard(agent, hook);
  pruneIfDue(repository, log, attempt.snapshot.taken_at);
  if (!isAtFault && !changedSomething(attempt)) removeLog(repository, log);
}
