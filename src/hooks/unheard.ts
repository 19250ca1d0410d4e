// Holds each finding until it has reached the person and the main agent. Any prompt or stop can
// tell it, since the result of an agent in a workflow or a team fires no event.
import type { Notice } from '../contract/host.ts';
import { tryRepository } from '../git/repository.ts';
import { formatUnheard } from '../render/notices.ts';
import { receiptForPerson, vanishedForPerson, verdictForPerson } from '../render/person.ts';
import { Log } from '../store/log.ts';
import { takeVanished, unmarkRun } from '../store/run-marks.ts';
import { Unheard } from '../store/unheard.ts';
import type { Subagent } from './agent.ts';
import type { Hook } from './handler.ts';

/** Stores the findings of a run that has just been graded, for a later hook to tell. */
export function keepUnheard(agent: Subagent, { session }: Hook): void {
  const { repository, log } = agent;
  const attempt = log?.standingAttempt();
  if (!repository || !log || !attempt) return;
  const { receipt, grade } = attempt;
  const start = log.latest('start');
  const lineAt = (level: 'problems' | 'off'): string | undefined =>
    receipt ? receiptForPerson(agent, receipt, level) : verdictForPerson(agent, grade, level);
  // The main agent knows its own work, so it is told only of a finding that the person is told of.
  // A parent did not see its subagent's work, so it is told of warnings too.
  const isNews = start?.host?.is_turn
    ? lineAt('problems') !== undefined
    : grade.findings.some(({ severity, quiet }) => severity !== 'note' && !quiet);
  if (!isNews) return;
  new Unheard(repository, session).leave(log.id, {
    forPerson: lineAt(start?.config?.notify === 'off' ? 'off' : 'problems'),
    forParent: formatUnheard(agent, attempt),
  });
}

/** Call when a result reaches its parent. Gives the notice, less any line the person has had. */
export function settleUnheard(agent: Subagent, notice: Notice, { session }: Hook): Notice {
  const { repository, log, parentId } = agent;
  unmarkRun(session, agent.id);
  if (!repository || !log) return notice;
  const unheard = new Unheard(repository, session);
  const waiting = unheard.take(log.id);
  const forPerson = wasPersonTold(log) ? undefined : notice.forPerson;
  // The person does not see a line that is shown inside a subagent, so it waits for the main agent.
  const isDeferred = Boolean(parentId && waiting);
  if (isDeferred) unheard.leave(log.id, { forPerson });
  unheard.removeIfEmpty();
  return { ...notice, forPerson: isDeferred ? undefined : forPerson };
}

/** The waiting notices. At the end of a turn, the main agent's part stays for the next prompt. */
export async function tellUnheard(hook: Hook<'deliver'>): Promise<Notice[]> {
  const { session, project, cwd, turn } = hook;
  const notices: Notice[] = [];
  for (const folder of new Set([project ?? cwd, cwd])) {
    const repository = await tryRepository(folder).catch(() => undefined);
    if (!repository) continue;
    const unheard = new Unheard(repository, session);
    for (const id of unheard.ids) {
      const { forPerson, forParent } = unheard.take(id) ?? {};
      const log = new Log(repository, id);
      if (log.isDismissed) continue;
      if (forPerson && log.entries.length) log.append('told', {});
      if (turn === 'ends') unheard.leave(id, { forParent });
      notices.push(turn === 'ends' ? { forPerson } : { forPerson, forParent });
    }
    unheard.removeIfEmpty();
  }
  return notices;
}

/** Call before `startTurn`, which would overwrite the mark of a repository that has vanished. */
export function tellVanished({ session, turn }: Hook<'deliver'>): Notice[] {
  const lines = takeVanished(session).map(vanishedForPerson);
  return lines.map((line) => ({ forPerson: line, forParent: turn === 'ends' ? undefined : line }));
}

function wasPersonTold(log: Log): boolean {
  return log.has('told', ['start', 'leg', 'attempt']);
}
