// The history as one HTML file, which loads nothing from outside.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { raw } from 'hono/html';
import { isTurnId } from '../store/log.ts';
import { PLUGIN_ROOT } from '../system/plugin-root.ts';
import { groupBy } from '../text/group.ts';
import { localTime } from '../text/time.ts';
import { entryMarkup } from './entry.ts';
import { comparisonOf, tilesOf } from './figures.ts';
import type { PageEntry, PageHistory } from './history.ts';
import { html, inlineCommand, type Markup } from './markup.ts';
import { overlapsOf } from './overlaps.ts';
import { timelineOf } from './timeline.ts';

const HOW_TO_START = html`<section class="card">
  <h2>No dispatches yet</h2>
  <p>With the plugin installed, ask Claude Code to delegate something. Every subagent is recorded.</p>
  <p>From a shell, run ${inlineCommand('returnslip begin')} before an agent starts.</p>
  <p>Then write this page again.</p>
</section>`;

const NOTHING_SINCE = html`<section class="card">
  <h2>No dispatch was active in that time</h2>
  <p>Give an earlier <code>--since</code>, or leave it out to see all that is recorded.</p>
</section>`;

/** Yields the page in pieces, as joining them would double the memory that it takes. */
export function* pageOf(history: PageHistory): Iterable<string> {
  const { name, since, entries, skipped } = history;
  const asset = (file: string): string =>
    readFileSync(path.join(PLUGIN_ROOT, 'assets', file), 'utf8');
  const script = asset('page.js');
  const hash = createHash('sha256').update(script).digest('base64');
  const policy = `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${hash}'`;
  const toMinute = (time: number): string => localTime(time).slice(0, 16);
  const written = `Written ${toMinute(Date.now())}.`;
  const period = since ? `Since ${toMinute(since)}. ${written}` : written;

  yield html`<!doctype html><html lang="en"><head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <title>Delegated work in ${name}</title>
    <style>${raw(asset('page.css'))}</style>
  </head><body>
  <header><h1>Delegated work in ${name}</h1><p class="dim">${period}</p></header>
  <main>
  ${skipped.map((cause) => html`<p class="finding warning">Skipped: ${cause}</p>`)}`.toString();
  if (entries.length) yield* bodyOf(entries);
  else yield (since ? NOTHING_SINCE : HOW_TO_START).toString();
  yield `</main><script>${script}</script></body></html>\n`;
}

function* bodyOf(entries: PageEntry[]): Iterable<string> {
  const overlaps = overlapsOf(entries);
  const comparison = comparisonOf(entries);
  const { open, turns, others } = Object.fromEntries(groupBy(entries, listOf));
  function* list(title: string, listed?: PageEntry[], isFolded = false): Iterable<string> {
    if (!listed) return;
    const heading = `<summary><h2>${title} (${listed.length.toLocaleString('en')})</h2></summary>`;
    yield `<details class="list"${isFolded ? '' : ' open'}>${heading}`;
    for (const entry of listed) yield entryMarkup(entry, overlaps.get(entry)!).toString();
    yield '</details>';
  }

  // The colon keeps these anchors apart from the dispatches', whose ids have none.
  yield html`<nav>
    <a href="#page:timeline">Timeline</a>
    ${comparison && html`<a href="#page:comparison">Compare agents and models</a>`}
  </nav>
  ${tilesOf(entries)}${filtersOf(entries)}`.toString();
  yield* list('Needs attention', open);
  yield html`<section class="card" id="page:timeline">
    <h2>Timeline</h2>${timelineOf(entries, overlaps)}
  </section>`.toString();
  yield* list('Other dispatches', others);
  yield* list('Other turns of the main agent', turns, Boolean(open ?? others));
  if (comparison) yield comparison.toString();
}

function listOf({ isOpen, summary }: PageEntry): 'open' | 'turns' | 'others' {
  if (isOpen) return 'open';
  return isTurnId(summary.id) ? 'turns' : 'others';
}

function filtersOf(entries: PageEntry[]): Markup {
  const select = (name: string, valueOf: (entry: PageEntry) => string): Markup => {
    const options = [...groupBy(entries, valueOf)].map(
      ([value, { length }]) => html`<option value="${value}">${value} (${length})</option>`,
    );
    return html`<select name="${name}" aria-label="Filter by ${name}"><option value="">Any ${name}</option>${options}</select>`;
  };
  return html`<form id="filters" role="search" hidden>
    <input type="search" name="text" aria-label="Search" placeholder="Search tasks, files and findings ( / )">
    ${select('verdict', ({ verdict }) => verdict)}
    ${select('agent', ({ summary }) => summary.agent ?? 'unknown')}
    <output aria-live="polite"></output>
  </form>`;
}
