// A finding waits here until it has reached the person and the main agent. That needs no event
// about its agent, of which a workflow or a team sends none.
import type { Notice } from '../contract/host.ts';
import { tryRepository } from '../git/repository.ts';
import { formatUnheard } from '../render/notices.ts';
import { receiptForPerson, vanishedForPerson, verdictForPerson } from '../render/person.ts';
import { Log } from '../store/log.ts';
import { takeVanished, unmarkRun } from '../store/run-marks.ts';
import { Unheard } from '../store/unheard.ts';
import type { Subagent } from './agent.ts';
import type { Hook } from './handler.ts';

/** Keeps the findings of a run that has just been graded, as its own hook reaches nobody. */
export function keepUnheard(agent: Subagent, { session }: Hook): void {
  const { repository, log } = agent;
  const attempt = log?.standingAttempt();
  if (!repository || !log || !attempt) return;
  const { receipt, grade } = attempt;
  const start = log.latest('start');
  const lineAt = (level: 'problems' | 'off'): string | undefined =>
    receipt ? receiptForPerson(agent, receipt, level) : verdictForPerson(agent, grade, level);
  // The main agent knows what it did, so it hears only what the person does. A parent does not.
  const isNews = start?.host?.is_turn
    ? lineAt('problems') !== undefined
    : grade.findings.some(({ severity, quiet }) => severity !== 'note' && !quiet);
  if (!isNews) return;
  new Unheard(repository, session).leave(log.id, {
    forPerson: lineAt(start?.config?.notify === 'off' ? 'off' : 'problems'),
    forParent: formatUnheard(agent, attempt),
  });
}

/** A result has reached its parent with this notice. Gives what is still to be said of it. */
export function settleUnheard(agent: Subagent, notice: Notice, { session }: Hook): Notice {
  const { repository, log, parentId } = agent;
  unmarkRun(session, agent.id);
  if (!repository || !log) return notice;
  const unheard = new Unheard(repository, session);
  const waiting = unheard.take(log.id);
  // The person does not see what is said inside a subagent.
  const forPerson = wasTold(log) ? undefined : notice.forPerson;
  if (parentId && waiting) unheard.leave(log.id, { forPerson });
  unheard.tidy();
  return { ...notice, forPerson: parentId && waiting ? undefined : forPerson };
}

/** All that waits, as a turn starts or ends. At an end, the agent's part waits for the next prompt. */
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
    unheard.tidy();
  }
  return notices;
}

/** Comes before a turn's start, which would mark a new repository in the old one's place. */
export function tellVanished({ session, turn }: Hook<'deliver'>): Notice[] {
  const lines = takeVanished(session).map(vanishedForPerson);
  return lines.map((line) => ({ forPerson: line, forParent: turn === 'ends' ? undefined : line }));
}

function wasTold(log: Log): boolean {
  return log.all('told', ['start', 'leg', 'attempt']).length > 0;
}
