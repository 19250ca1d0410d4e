// Who was at work when. Each stretch of activity has its own scale, so that a night takes no room.
import { plural } from '../text/plural.ts';
import { clip } from '../text/safe-text.ts';
import { localTime } from '../text/time.ts';
import { titleOf } from './entry.ts';
import type { PageEntry } from './history.ts';
import { html, type Markup } from './markup.ts';
import type { Overlap } from './overlaps.ts';

/** A pause this long starts a new stretch. */
const PAUSE_MS = 30 * 60_000;
const OPEN_STRETCHES = 3;
/** A bar's least width in percent, so that a run of a few seconds can be seen and clicked. */
const NARROWEST = 0.6;

type Overlaps = Map<PageEntry, Overlap<PageEntry>>;

export function timelineOf(entries: PageEntry[], overlaps: Overlaps): Markup {
  const stretches = stretchesOf(entries)
    .reverse()
    .map((stretch) => stretchMarkup(stretch, overlaps));
  const earlier = stretches.slice(OPEN_STRETCHES);
  return html`${stretches.slice(0, OPEN_STRETCHES)}
  ${earlier.length > 0 && html`<details><summary>Earlier (${earlier.length})</summary>${earlier}</details>`}`;
}

interface Stretch {
  from: number;
  to: number;
  entries: PageEntry[];
}

function stretchesOf(entries: PageEntry[]): Stretch[] {
  const stretches: Stretch[] = [];
  for (const entry of entries.toSorted((a, b) => a.from - b.from)) {
    const last = stretches.at(-1);
    if (last && entry.from < last.to + PAUSE_MS) {
      last.entries.push(entry);
      last.to = Math.max(last.to, entry.to);
    } else stretches.push({ from: entry.from, to: entry.to, entries: [entry] });
  }
  return stretches;
}

function stretchMarkup({ from, to, entries }: Stretch, overlaps: Overlaps): Markup {
  const percent = (span: number): number => (100 * span) / Math.max(to - from, 1);
  const lanes = entries.reduce((most, entry) => Math.max(most, overlaps.get(entry)!.lane + 1), 0);
  const bars = entries.map((entry) => {
    const { lane } = overlaps.get(entry)!;
    const width = Math.max(percent(entry.to - entry.from), NARROWEST);
    const left = Math.min(percent(entry.from - from), 100 - width);
    const style = `left:${left.toFixed(2)}%;width:${width.toFixed(2)}%;--lane:${lane}`;
    const title = clip(titleOf(entry), 80);
    // The lists have the same links, so the keyboard need not pass through these.
    const link = html`href="#${entry.summary.id}" tabindex="-1" title="${entry.verdict}: ${title}"`;
    return html`<a class="bar ${entry.tone}" style="${style}" ${link}>${width > 4 && title}</a>`;
  });
  const showsSeconds = to - from < 10 * 60_000;
  const ticks = [0, 0.25, 0.5, 0.75, 1].map((share) => {
    const time = localTime(from + share * (to - from)).slice(11, showsSeconds ? 19 : 16);
    return html`<span>${time}</span>`;
  });
  const day = localTime(from).slice(0, 10);
  const count = plural(entries.length, 'dispatch', 'dispatches');
  const overlap = lanes > 1 ? `up to ${lanes} at once` : 'one at a time';
  return html`<figure class="stretch">
    <figcaption>${day} <span class="dim">${count}, ${overlap}</span></figcaption>
    <div class="lanes" style="--lanes:${lanes}" aria-hidden="true">${bars}</div>
    <div class="ticks">${ticks}</div>
  </figure>`;
}
