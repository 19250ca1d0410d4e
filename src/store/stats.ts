// Figures over many dispatches.
import type { Grade } from '../contract/grade.ts';
import { groupBy } from '../text/group.ts';
import {
  eventsOf,
  hasVerdict,
  summarise,
  timeSpent,
  tokensSpent,
  type DispatchSummary,
} from './history.ts';
import { isTurnId, type Log } from './log.ts';

type Tally = Record<Grade['status'], number>;

export interface Figures {
  dispatches: number;
  /** These two count only the dispatches that gave a report. */
  first_attempt: Tally;
  final: Tally;
  /** The dispatches that still need attention. */
  open: number;
  /** The dispatches that owed no report. */
  receipts: number;
  /** For each finding code, the dispatches that had it in any attempt. */
  codes: Record<string, number>;
  tokens: number;
  duration_ms: number;
  /** Means over the dispatches whose figure is known. */
  mean_tokens: number | null;
  mean_duration_ms: number | null;
}

export interface Stats extends Figures {
  by_agent: Record<string, Figures>;
  by_model: Record<string, Figures>;
  /** The main agent's recorded turns, which no other figure counts. */
  turns: Figures;
}

/** The facts about one dispatch that the figures are made from. */
export interface Counted {
  summary: DispatchSummary;
  verdicts: Grade['status'][];
  codes: Set<string>;
  isOpen: boolean;
}

export function countedOf(log: Log, isOpen: boolean): Counted {
  const events = eventsOf(log);
  const attempts = events.filter((event) => event.kind === 'attempt');
  const verdicts = attempts.filter((event) => !event.receipt && hasVerdict(event, events));
  return {
    summary: summarise(log),
    isOpen,
    verdicts: verdicts.map(({ grade }) => grade.status),
    codes: new Set(attempts.flatMap(({ grade }) => grade.findings.map(({ code }) => code))),
  };
}

export function statsOf(all: Counted[]): Stats {
  const turns = all.filter(({ summary }) => isTurnId(summary.id));
  const dispatches = all.filter(({ summary }) => summary.state !== 'undo' && !isTurnId(summary.id));
  const by = (key: 'agent' | 'model'): Record<string, Figures> => {
    const groups = [...groupBy(dispatches, ({ summary }) => summary[key] ?? 'unknown')];
    groups.sort(([, a], [, b]) => b.length - a.length);
    return Object.fromEntries(groups.map(([name, group]) => [name, figuresOf(group)]));
  };
  return {
    ...figuresOf(dispatches),
    by_agent: by('agent'),
    by_model: by('model'),
    turns: figuresOf(turns),
  };
}

function figuresOf(dispatches: Counted[]): Figures {
  const sum = (figure: (each: Counted) => number | boolean | null | undefined): number =>
    dispatches.reduce((total, each) => total + Number(figure(each) ?? 0), 0);
  const mean = (figureOf: typeof timeSpent): number | null => {
    const known = sum(({ summary }) => figureOf(summary) !== undefined);
    return known ? Math.round(sum(({ summary }) => figureOf(summary)) / known) : null;
  };
  const tally = (attempt: 0 | -1): Tally => ({
    usable: sum(({ verdicts }) => verdicts.at(attempt) === 'usable'),
    unusable: sum(({ verdicts }) => verdicts.at(attempt) === 'unusable'),
  });
  const allCodes = dispatches.flatMap((each) => [...each.codes]);
  const codes = [...groupBy(allCodes, (code) => code)]
    .map(([code, { length }]) => [code, length] as const)
    .sort(([, a], [, b]) => b - a);
  return {
    dispatches: dispatches.length,
    first_attempt: tally(0),
    final: tally(-1),
    open: sum(({ isOpen }) => isOpen),
    receipts: sum(({ summary }) => summary.state === 'bystander'),
    codes: Object.fromEntries(codes),
    tokens: sum(({ summary }) => tokensSpent(summary)),
    duration_ms: sum(({ summary }) => timeSpent(summary)),
    mean_tokens: mean(tokensSpent),
    mean_duration_ms: mean(timeSpent),
  };
}
