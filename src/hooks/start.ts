// Takes the baseline. That is done for every subagent, as its brief may not be known yet.
import { recordLeg, takeBaseline } from '../dispatch/record.ts';
import { mainCheckout, tryRepository, type Repository } from '../git/repository.ts';
import { howToRun } from '../render/windows-commands.ts';
import { readDispatch } from '../store/dispatch.ts';
import { keptObjects } from '../store/files.ts';
import { recordHeartbeat } from '../store/heartbeat.ts';
import { Log } from '../store/log.ts';
import { pruneIfDue } from '../store/prune.ts';
import { markRun } from '../store/run-marks.ts';
import { findSubagent } from './agent.ts';
import type { Handler } from './handler.ts';
import { instructionsFor } from './instructions.ts';
import { awaitAgent } from './polling.ts';

export const onStart: Handler<'start'> = async (hook) => {
  const { host, cwd, session, agent } = hook;
  const repository = await tryRepository(cwd);
  if (!repository) return undefined;
  recordHeartbeat(repository, host);
  const log = new Log(repository, agent.id);
  if (log.latest('start')?.root === repository.root) await resumeIfEnded(repository, log);
  else {
    // Git reads the worktree while the config is parsed.
    const parsing = import('./terms.ts').then(({ readableConfig }) =>
      readableConfig(mainCheckout(repository)),
    );
    const baseline = await takeBaseline(keptObjects(repository), parsing);
    const config = await parsing;
    log.append('start', {
      ...baseline,
      config,
      host: { name: host.name, agent_type: agent.type ?? '', session },
    });
    pruneIfDue(repository, log, baseline.snapshot.taken_at);
  }
  markRun(repository, session, agent.id);
  const { announceResults, rewritePrompts } = host.can;
  if (announceResults && rewritePrompts) {
    const text = howToRun();
    return text ? { kind: 'instruct', text } : undefined;
  }
  const subagent = await findSubagent(hook, agent);
  if (!announceResults) awaitAgent(subagent, hook.parent);
  return rewritePrompts ? undefined : instructionsFor(subagent, hook);
};

/** A start event also fires when an agent wakes from waiting on a child. That starts no new leg. */
export async function resumeIfEnded(repository: Repository, log: Log): Promise<void> {
  if (log.endedAt !== undefined) await recordLeg(keptObjects(repository), readDispatch(log));
}
