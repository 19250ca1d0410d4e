// The figures: a few at the top, and the comparison of agents and models at the end.
import { FIGURE_HEADINGS, figureCells, shareOf } from '../render/stats.ts';
import { isTurnId } from '../store/log.ts';
import { statsOf } from '../store/stats.ts';
import { groupBy } from '../text/group.ts';
import { duration } from '../text/time.ts';
import type { PageEntry } from './history.ts';
import { html, tableOf, type Markup } from './markup.ts';

export function tilesOf(entries: PageEntry[]): Markup {
  const stats = statsOf(entries);
  const open = stats.open + stats.turns.open;
  const { first_attempt: first, final } = stats;
  const tokens = stats.tokens.toLocaleString('en');
  const tile = (figure: string, label: string, tone = ''): Markup =>
    html`<div class="tile ${tone}"><b>${figure}</b> ${label}</div>`;
  const total = entries.length.toLocaleString('en');
  const needs = open === 1 ? 'needs' : 'need';
  const hasReports = first.usable + first.unusable > 0;
  const spent = stats.tokens ? `of work, and ${tokens} tokens` : 'of work';
  return html`<div class="tiles">
    ${tile(open.toLocaleString('en'), `of ${total} ${needs} attention`, open ? 'bad' : 'good')}
    ${hasReports && tile(shareOf(first), 'reports usable at first')}
    ${hasReports && tile(shareOf(final), 'usable in the end')}
    ${stats.dispatches > 0 && tile(duration(stats.duration_ms)!, spent)}
  </div>`;
}

/** Leaves out the main agent's turns, whose times include those of its subagents. */
export function comparisonOf(entries: PageEntry[]): Markup | false {
  const delegated = entries.filter(({ summary }) => !isTurnId(summary.id));
  const by = (key: 'agent' | 'model', heading: string): Markup => {
    const rows = [...groupBy(delegated, ({ summary }) => summary[key] ?? 'unknown')]
      .sort(([, a], [, b]) => b.length - a.length)
      .map(([name, group]) => ({ cells: [name, ...figureCells(statsOf(group))] }));
    return html`<h2>By ${key}</h2>${tableOf([heading, ...FIGURE_HEADINGS], rows)}`;
  };
  const codes = Object.entries(statsOf(delegated).codes).map(
    ([code, count]) =>
      html`<li><button type="button" data-search="${code}">${code} <b>${count}</b></button></li>`,
  );
  return (
    delegated.length > 0 &&
    html`<section class="card figures" id="page:comparison">
      ${by('agent', 'Agent')}${by('model', 'Model')}
      <p class="dim">A rate counts the dispatches that gave a report, and a mean those whose figure is known.</p>
      ${codes.length > 0 && html`<h2>Dispatches with each finding</h2><ul class="codes">${codes}</ul>`}
    </section>`
  );
}
