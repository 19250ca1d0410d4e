// One dispatch in the page's list: a row that unfolds to its losses, attempts and changes.
import type { FileDiff } from '../contract/diff.ts';
import { pathsOf } from '../git/changes.ts';
import { GAPS } from '../render/diff.ts';
import { timeSpent, tokensSpent } from '../store/history.ts';
import { isTurnId } from '../store/log.ts';
import { plural } from '../text/plural.ts';
import { clip, escapeControls, someOf } from '../text/safe-text.ts';
import { duration, localTime } from '../text/time.ts';
import { lossesOf } from './finding.ts';
import type { PageEntry } from './history.ts';
import { commandOf, html, inlineCommand, pathList, section, type Markup } from './markup.ts';
import type { Overlap } from './overlaps.ts';

/** A turn has no task, so its title names its files. */
export function titleOf({ summary: { task, id }, paths }: PageEntry): string {
  if (task !== null || !isTurnId(id)) return escapeControls(task ?? id);
  const names = paths.map((path) => path.slice(path.lastIndexOf('/') + 1));
  return escapeControls(
    names.length ? `Turn that changed ${someOf(names, 3)}` : 'Turn that changed no file',
  );
}

export function entryMarkup(entry: PageEntry, overlap: Overlap<PageEntry>): Markup {
  const { summary, verdict, tone, reason, story, paths, standing, isOpen, deviations, risks } =
    entry;
  const { id, agent, model, attempts, started_at } = summary;
  const tokens = tokensSpent(summary);
  const facts = [
    agent,
    localTime(started_at).slice(5, 16),
    duration(timeSpent(summary)),
    summary.files !== null && plural(paths.length, 'file'),
    attempts > 1 && plural(attempts, 'attempt'),
    deviations > 0 && plural(deviations, 'deviation'),
    risks > 0 && plural(risks, 'risk'),
  ];
  const more = [model, tokens && plural(tokens, 'token')]
    .filter(Boolean)
    .map((fact) => ` · ${fact}`);
  return html`<details class="entry ${tone}" id="${id}" data-verdict="${verdict}" data-agent="${agent ?? 'unknown'}">
    <summary>
      <span class="badge">${verdict}</span>
      <span class="title">${titleOf(entry)}</span>
      <span class="facts">${isStale(entry) && html`<b class="stale">stale</b> · `}${facts.filter(Boolean).join(' · ')}</span>
      ${reason && html`<span class="reason">${escapeControls(reason)}</span>`}
    </summary>
    <div class="body">
      <p class="dim"><a href="#${id}">#${id}</a>${more}</p>
      ${alongsideOf(overlap)}${movedOf(entry)}${lossesOf(standing.losses)}
      ${isOpen && commandOf('If it needs nothing more:', `returnslip dismiss ${id}`)}
      ${story}${changesOf(entry)}
    </div>
  </details>`;
}

function alongsideOf({ some, count }: Overlap<PageEntry>): Markup | false {
  const links = some.map(
    (other, at) =>
      html`${at > 0 && ', '}<a href="#${other.summary.id}">${clip(titleOf(other), 60)}</a>`,
  );
  const rest = count > some.length && ` and ${count - some.length} more`;
  return count > 0 && html`<p class="dim overlaps">At work alongside ${links}${rest}</p>`;
}

/** Only a verdict can be stale. Otherwise nearly every turn would be, as later turns edit its files. */
function isStale({ summary, standing }: PageEntry): boolean {
  return summary.next !== null && Boolean(standing.moved?.length);
}

function movedOf(entry: PageEntry): Markup | false {
  const { summary, standing } = entry;
  if (standing.moved === null) {
    const doubt = html`<p class="dim">Whether its files have changed since the verdict is not known.</p>`;
    return summary.next !== null && doubt;
  }
  if (!standing.moved.length) return false;
  const moved = html`Changed since it was graded:${pathList(standing.moved)}`;
  return isStale(entry)
    ? html`<div class="caution"><b>This verdict is stale.</b> ${moved}</div>`
    : html`<div class="dim">${moved}</div>`;
}

function changesOf({ diffs, paths, summary }: PageEntry): Markup | false {
  const shown = new Set(pathsOf(diffs));
  const rest = paths.filter((path) => !shown.has(path));
  const command = inlineCommand(`returnslip show ${summary.id} --diff`);
  const note = html`<div class="aside">
    No room for the diff of ${plural(rest.length, 'file')}. ${command} has it all.${pathList(rest)}
  </div>`;
  const files = diffs.map((diff) => fileMarkup(diff, diffs.length <= 3));
  return paths.length > 0 && section('Changes', [files, rest.length > 0 && note]);
}

const DIFF_LINE_TAGS: Record<string, string> = { '+': 'ins', '-': 'del', '@': 'i' };

function fileMarkup({ path, lines, gap }: FileDiff, isOpen: boolean): Markup {
  const rows = lines.map((line) => {
    const tag = DIFF_LINE_TAGS[line[0]!] ?? 'span';
    // Tabs stay, as they are the code's indentation.
    const text = line.replace(/\r$/, '').split('\t').map(escapeControls).join('\t');
    return html`<${tag}>${text}</${tag}>`;
  });
  return html`<details class="file" ${isOpen && 'open'}>
    <summary>${escapeControls(path)}</summary>
    ${rows.length > 0 && html`<pre class="diff">${rows}</pre>`}
    ${gap && html`<p class="aside">${GAPS[gap]}</p>`}
  </details>`;
}
