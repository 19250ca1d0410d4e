// Stored dispatches as text, for `list` and `show`.
import type { Grade } from '../contract/grade.ts';
import {
  hasVerdict,
  timeSpent,
  tokensSpent,
  type DispatchDetail,
  type DispatchSummary,
  type Happening,
} from '../store/history.ts';
import { isTurnId } from '../store/log.ts';
import { plural } from '../text/plural.ts';
import { clip, safeLine, someOf } from '../text/safe-text.ts';
import { duration, localTime } from '../text/time.ts';
import { doneLines } from './done.ts';
import { formatGrade, type FormatOptions } from './grade.ts';
import { formatReceipt } from './receipt.ts';
import { table } from './table.ts';
import { withRunnableCommands } from './windows-commands.ts';

const MOST_CLAIMS = 60;
const MOST_QUIET_TURNS = 10;

export interface Row extends DispatchSummary {
  open: boolean;
  /** Why the dispatch is open. */
  problem: {
    kind: string;
    next: string;
    reason: string;
    undo?: string;
    newer?: string[];
    also?: string[];
  } | null;
}

export function formatList(all: Row[], { showsAll }: { showsAll: boolean }): string {
  const quietTurns = all.filter(({ id, open }) => isTurnId(id) && !open);
  const hidden = new Set(showsAll ? [] : quietTurns.slice(0, -MOST_QUIET_TURNS));
  const open = all.filter((row) => row.open).length;
  const notes = [
    hidden.size &&
      `Not shown: ${plural(hidden.size, 'earlier turn')} with nothing open. --all shows them.`,
    open && `Still open: ${open}. --open says why.`,
  ];
  return [tableOf(all.filter((row) => !hidden.has(row))), ...notes.filter(Boolean)].join('\n');
}

export function formatOpen(rows: Row[]): string {
  const entries = rows.map(({ id, started_at, task, problem }) =>
    [
      `${id}  ${localTime(started_at)}  ${problem!.kind}${task ? `  ${clip(task, 60)}` : ''}`,
      `  ${problem!.reason}.`,
      ...newerWorkWarning(problem!.newer).map((line) => `  ${line}`),
      ...(problem!.undo ? [`  To undo: ${problem!.undo}`] : []),
      ...(problem!.also ?? []).map((reason) => `  Also open: ${reason}.`),
    ]
      .map(safeLine)
      .join('\n'),
  );
  const help = '`returnslip show ID` tells more, and `returnslip dismiss ID` closes one.';
  return withRunnableCommands([...entries, help].join('\n\n'));
}

function newerWorkWarning(newer: string[] = []): string[] {
  return newer.length ? [`Restoring would replace newer work in ${someOf(newer)}.`] : [];
}

function tableOf(dispatches: Row[]): string {
  const rows = dispatches.map((dispatch) => {
    const { id, started_at, agent, next, attempts, files, codes, task } = dispatch;
    const state = stateName(dispatch);
    const verdict = state === 'usable' || state === 'unusable' ? `${state}, ${next}` : state;
    return [
      id,
      localTime(started_at),
      agent,
      dispatch.open ? `${verdict} (open)` : verdict,
      attempts || null,
      files,
      tokensSpent(dispatch),
      duration(timeSpent(dispatch)),
      someOf(codes, 2) || null,
      task && clip(task, 60),
    ];
  });
  const headings = [
    'ID',
    'STARTED',
    'AGENT',
    'VERDICT',
    'ATTEMPTS',
    'FILES',
    'TOKENS',
    'TIME',
    'FINDINGS',
    'TASK',
  ];
  return table([headings, ...rows]);
}

/** The JSON says `bystander` for a receipt, because programs rely on that word. */
function stateName({ state }: DispatchSummary): string {
  return state === 'bystander' ? 'receipt' : state;
}

/** What has happened in the tree since the last grade. */
interface Aftermath {
  /** The files that have changed. */
  moved: string[] | null;
  /** The files whose lost work is back. */
  back: string[];
  /** The files in which a restore would replace newer work. */
  newer: string[];
}

export function formatDetail(
  dispatch: DispatchDetail & Row & Aftermath,
  options: FormatOptions,
): string {
  const { started_at, events } = dispatch;
  let attempts = 0;
  const entries = events.map((event) => {
    const title = `${localTime(event.at)}  leg ${event.leg}`;
    if (event.kind !== 'attempt') return `${title}, ${safeLine(describe(event))}`;
    const { grade, receipt } = event;
    if (receipt) return `\n${title}\n${formatReceipt(receipt)}`;
    attempts++;
    const graded = formatGrade(grade, options);
    const text = hasVerdict(event, events) ? graded : graded.replace(/^.*/, 'no verdict');
    const items = doneLines(grade).map((line) => `${safeLine(line)}\n`);
    return `\n${title}, attempt ${attempts}\n${text}${items.join('')}\n${claimTable(grade)}\n`;
  });
  return [...headingOf(dispatch), `${localTime(started_at)}  started`, ...entries].join('\n');
}

function headingOf(dispatch: DispatchDetail & Row & Aftermath): string[] {
  const { id, agent, root, task, open_questions, moved, problem, back, newer } = dispatch;
  const undo = problem?.undo ? ` To undo: ${problem.undo}` : '';
  const lines = [
    `dispatch ${id}${agent ? ` (${agent})` : ''} in ${root}: ${stateName(dispatch)}`,
    task && `task: ${task}`,
    problem && withRunnableCommands(`open: ${problem.reason}.${undo}`),
    ...newerWorkWarning(newer),
    back.length &&
      `The lost work is back in ${someOf(back)}. Restoring it again would replace any newer work.`,
    moved?.length && `The verdict is stale. Changed since it was given: ${someOf(moved)}`,
    ...open_questions.map((question) => `open question: ${clip(question, 500)}`),
  ];
  return lines.flatMap((line) => (line ? safeLine(line) : []));
}

function describe(event: Exclude<Happening, { kind: 'attempt' }>): string {
  if (event.kind === 'terms') return `brief: ${JSON.stringify(event.brief)}`;
  if (event.kind === 'ungraded') return `ungraded: ${event.reason}`;
  return event.kind === 'leg' ? 'resumed' : event.kind.replace('-', ' ');
}

export function claimTable({ claims }: Grade): string {
  if (!claims.length) return '';
  // Where the table is cut, the claims that were not confirmed stay in it.
  const ordered =
    claims.length > MOST_CLAIMS
      ? claims.toSorted((a, b) => Number(a.state === 'confirmed') - Number(b.state === 'confirmed'))
      : claims;
  const rows = ordered
    .slice(0, MOST_CLAIMS)
    .map(({ state, field, claimed, found }) => [state, field, clip(claimed, 50), clip(found, 70)]);
  const rest = claims.length - rows.length;
  return (
    table([['STATE', 'FIELD', 'CLAIMED', 'FOUND'], ...rows]) +
    (rest ? `\n… ${rest} more are cut. --json has them all.` : '')
  );
}
