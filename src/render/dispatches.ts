import type { Grade } from '../contract/grade.ts';
import {
  hasVerdict,
  timeSpent,
  tokensSpent,
  type DispatchDetail,
  type DispatchSummary,
  type Happening,
} from '../store/history.ts';
import { clip, safeLine, someOf } from '../text/safe-text.ts';
import { duration, localTime } from '../text/time.ts';
import { doneLines } from './done.ts';
import { formatGrade, type FormatOptions } from './grade.ts';
import { formatReceipt } from './receipt.ts';
import { table } from './table.ts';

const MOST_CLAIMS = 60;

export function formatList(dispatches: DispatchSummary[]): string {
  const rows = dispatches.map((dispatch) => {
    const { id, started_at, agent, next, attempts, files, codes, task } = dispatch;
    const state = stateName(dispatch);
    return [
      id,
      localTime(started_at),
      agent,
      state === 'usable' || state === 'unusable' ? `${state}, ${next}` : state,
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

/** The JSON keeps the older word, for the programs that read it. */
function stateName({ state }: DispatchSummary): string {
  return state === 'bystander' ? 'receipt' : state;
}

export function formatDetail(dispatch: DispatchDetail, options: FormatOptions): string {
  const { id, agent, root, task, started_at, events, open_questions, moved } = dispatch;
  const heading = [
    `dispatch ${id}${agent ? ` (${agent})` : ''} in ${root}: ${stateName(dispatch)}`,
    ...(task ? [`task: ${task}`] : []),
    ...(moved?.length
      ? [`The verdict is stale. Changed since it was given: ${someOf(moved)}`]
      : []),
    ...open_questions.map((question) => `open question: ${clip(question, 500)}`),
  ];
  let attempts = 0;
  const entries = events.map((event) => {
    const title = `${localTime(event.at)}  leg ${event.leg}`;
    if (event.kind !== 'attempt') return `${title}, ${safeLine(describe(event))}`;
    const { grade, receipt } = event;
    if (receipt) return `\n${title}\n${formatReceipt(receipt)}`;
    const text = formatGrade(grade, options).replace(
      /^.*/,
      hasVerdict(event, events) ? '$&' : 'no verdict',
    );
    const items = doneLines(grade).map((line) => `${safeLine(line)}\n`);
    return `\n${title}, attempt ${++attempts}\n${text}${items.join('')}\n${claimTable(grade)}\n`;
  });
  return [...heading.map(safeLine), `${localTime(started_at)}  started`, ...entries].join('\n');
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
