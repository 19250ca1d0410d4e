import type { Figures, Stats } from '../store/stats.ts';
import { duration } from '../text/time.ts';
import { table } from './table.ts';

export const FIGURE_HEADINGS = [
  'Dispatches',
  'Usable at first',
  'Usable in the end',
  'Receipts',
  'Tokens each',
  'Time each',
  'Tokens in all',
  'Time in all',
];

export function figureCells(figures: Figures): string[] {
  return [
    figures.dispatches.toLocaleString('en'),
    rateOf(figures.first_attempt),
    rateOf(figures.final),
    figures.receipts.toLocaleString('en'),
    figures.mean_tokens?.toLocaleString('en') ?? '-',
    duration(figures.mean_duration_ms ?? undefined) ?? '-',
    figures.tokens ? figures.tokens.toLocaleString('en') : '-',
    duration(figures.duration_ms)!,
  ];
}

export function shareOf({ usable, unusable }: Figures['final']): string {
  return `${usable} of ${usable + unusable}`;
}

function rateOf(tally: Figures['final']): string {
  const all = tally.usable + tally.unusable;
  return all ? `${Math.round((100 * tally.usable) / all)}% (${shareOf(tally)})` : '-';
}

export function formatStats(stats: Stats): string {
  const { dispatches, turns } = stats;
  const open = stats.open + turns.open;
  const attention = open && `Still open: ${open}. \`returnslip list --open\` shows them.`;
  return [dispatches && formatDispatches(stats), turns.dispatches && formatTurns(turns), attention]
    .filter(Boolean)
    .join('\n\n');
}

function formatTurns({ dispatches, codes }: Figures): string {
  const count = `Turns of the main agent that changed or misstated something: ${dispatches}.`;
  const rows = Object.entries(codes);
  return rows.length ? `${count}\n\n${table([['FINDING', 'TURNS'], ...rows])}` : count;
}

function formatDispatches(stats: Stats): string {
  const section = (title: string, groups: Record<string, Figures>): string =>
    table([
      [title, ...FIGURE_HEADINGS.map((heading) => heading.toUpperCase())],
      ...Object.entries(groups).map(([name, figures]) => [name, ...figureCells(figures)]),
    ]);
  const codes = Object.entries(stats.codes);
  return [
    section('', { all: stats }),
    section('AGENT', stats.by_agent),
    section('MODEL', stats.by_model),
    codes.length ? table([['FINDING', 'DISPATCHES'], ...codes]) : 'No findings.',
  ].join('\n\n');
}
