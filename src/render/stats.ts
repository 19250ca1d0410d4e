import type { Figures, Stats } from '../store/stats.ts';
import { duration } from '../text/time.ts';
import { table } from './table.ts';

export const FIGURE_HEADINGS = [
  'Dispatches',
  'Usable at first',
  'Usable in the end',
  'Receipts',
  'Tokens',
  'Time',
];

export function figureCells(figures: Figures): string[] {
  const share = ({ usable, unusable }: Figures['final']): string =>
    usable + unusable ? `${usable} of ${usable + unusable}` : '-';
  return [
    figures.dispatches.toLocaleString('en'),
    share(figures.first_attempt),
    share(figures.final),
    figures.receipts.toLocaleString('en'),
    figures.tokens ? figures.tokens.toLocaleString('en') : '-',
    duration(figures.duration_ms)!,
  ];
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
