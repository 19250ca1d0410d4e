// Summarises a dispatch's log, for `list`, `show`, `stats` and the page.
import type { Brief } from '../contract/brief.ts';
import type { Attempt } from '../contract/dispatch.ts';
import type { Grade, Usage } from '../contract/grade.ts';
import type { Receipt } from '../contract/receipt.ts';
import type { Repository } from '../git/repository.ts';
import { isTurnId, readEachLog, type Log } from './log.ts';
import { type UndoPoint, undoPointOf } from './undo-points.ts';

export interface DispatchSummary {
  id: string;
  started_at: string;
  agent: string | null;
  model: string | null;
  task: string | null;
  /** The job that it is part of. */
  job: string | null;
  /** How often a report of its was graded. */
  attempts: number;
  /** `bystander` is an agent that was not held to the contract, and `undo` a point that `restore` saved. */
  state:
    | 'running'
    | 'abandoned'
    | 'usable'
    | 'unusable'
    | 'ungraded'
    | 'dismissed'
    | 'bystander'
    | 'undo';
  next: Grade['next'] | null;
  /** The codes of the errors and warnings in all its attempts. */
  codes: string[];
  files: number | null;
  usage: Usage;
  /** From the start to the last grade or stop. */
  elapsed_ms: number | null;
}

export type Happening = { at: string; leg: number } & (
  | { kind: 'attempt'; grade: Grade; receipt?: Receipt }
  | { kind: 'terms'; brief: Brief }
  | { kind: 'ungraded'; reason?: string }
  | { kind: 'leg' | 'sent-back' | 'dismissed' | 'stamped' }
);

export interface DispatchDetail extends DispatchSummary {
  root: string;
  events: Happening[];
  /** From the dispatch's last report. */
  open_questions: string[];
}

export function summarise(log: Log): DispatchSummary {
  const attempt = log.latest('attempt', ['start']);
  const findings = log.all('attempt').flatMap((entry) => log.read(entry).grade.findings);
  const undoPoint = undoPointOf(log);
  const startedAt = log.all('start')[0]!.at;
  const endedAt = log.all(['attempt', 'stopped', 'ungraded']).at(-1)?.at;
  return {
    id: log.id,
    started_at: new Date(startedAt).toISOString(),
    agent: log.latest('start')?.host?.agent_type ?? log.latest('terms')?.agent?.name ?? null,
    model: attempt?.model ?? log.latest('described')?.model ?? null,
    task: undoPoint ? describeUndoPoint(undoPoint) : (log.latest('described')?.task ?? null),
    job: jobOf(log.id),
    attempts: log.all('attempt').filter((entry) => !log.read(entry).receipt).length,
    state: stateOf(log, attempt),
    next: attempt && !attempt.receipt ? attempt.grade.next : null,
    codes: [
      ...new Set(findings.flatMap(({ code, severity }) => (severity === 'note' ? [] : code))),
    ],
    files: undoPoint?.paths.size ?? attempt?.changes.length ?? null,
    usage: { ...attempt?.grade.usage, ...log.latest('stopped')?.usage },
    elapsed_ms: endedAt === undefined ? null : endedAt - startedAt,
  };
}

function describeUndoPoint({ source }: UndoPoint): string {
  return `Saved before ${source ? `restore ${source}` : 'restore or jobs apply'}`;
}

export function jobOf(id: string): string | null {
  return /^job-(\w+)-/.exec(id)?.[1] ?? null;
}

/** Visits the dispatches that were active since a time. Gives them oldest first. */
export function readHistorySince<Value>(
  repository: Repository,
  since: number,
  visit: (log: Log) => Value,
): { values: Value[]; skipped: string[] } {
  // A turn is listed only once it is graded, as most turns end by removing their record.
  const isListed = (log: Log): boolean =>
    log.activeAt >= since && (!isTurnId(log.id) || log.gradedAt > 0);
  const { values, skipped } = readEachLog(repository, (log) =>
    isListed(log) ? [{ at: log.all('start')[0]!.at, value: visit(log) }] : [],
  );
  return {
    values: values
      .flat()
      .sort((a, b) => a.at - b.at)
      .map(({ value }) => value),
    skipped,
  };
}

export function detail(log: Log): DispatchDetail {
  const attempt = log.latest('attempt', ['start']);
  return {
    ...summarise(log),
    root: log.latest('start')!.root,
    events: eventsOf(log),
    open_questions: attempt?.grade.report?.open_questions ?? [],
  };
}

export function eventsOf(log: Log): Happening[] {
  let leg = 1;
  return log.entries.flatMap((entry): Happening | [] => {
    const { kind } = entry;
    if (kind === 'leg') leg++;
    const when = { at: new Date(entry.at).toISOString(), leg };
    switch (kind) {
      case 'attempt': {
        const { grade, receipt } = log.read({ ...entry, kind });
        return { ...when, kind, grade, receipt };
      }
      case 'terms':
        return { ...when, kind, brief: log.read({ ...entry, kind }).brief };
      case 'ungraded':
        return { ...when, kind, reason: log.read({ ...entry, kind }).reason };
      case 'leg':
      case 'sent-back':
      case 'dismissed':
      case 'stamped':
        return { ...when, kind };
      default:
        return [];
    }
  });
}

function stateOf(log: Log, attempt?: Attempt): DispatchSummary['state'] {
  if (log.isUndoPoint) return 'undo';
  if (log.isDismissed) return 'dismissed';
  if (log.endedAt === undefined) return log.isRunning ? 'running' : 'abandoned';
  if (!log.has('terms') || attempt?.receipt) return 'bystander';
  const grade = attempt?.grade;
  return grade && log.all(['attempt', 'ungraded']).at(-1)?.kind === 'attempt'
    ? grade.status
    : 'ungraded';
}

/** A grade that a check left undecided is followed by an `ungraded` event. */
export function hasVerdict(attempt: Happening & { kind: 'attempt' }, events: Happening[]): boolean {
  return (
    attempt.grade.status === 'unusable' || events[events.indexOf(attempt) + 1]?.kind !== 'ungraded'
  );
}

export function tokensSpent({ usage }: DispatchSummary): number | undefined {
  return usage.total_tokens ?? usage.subagent_tokens;
}

export function timeSpent({ usage, elapsed_ms }: DispatchSummary): number | undefined {
  return usage.duration_ms ?? elapsed_ms ?? undefined;
}
