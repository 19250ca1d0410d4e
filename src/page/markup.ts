import { html as template, raw } from 'hono/html';
import { runnable } from '../render/windows-commands.ts';
import { plural } from '../text/plural.ts';
import { escapeControls } from '../text/safe-text.ts';

/** HTML that is safe as it stands. Any other value in a template is escaped. */
export type Markup = ReturnType<typeof raw>;

export type Part = Markup | string | number | false | null | undefined | Part[];

/** Hono's template, but never asynchronous. It drops the source's line breaks and indentation. */
export function html(strings: TemplateStringsArray, ...parts: Part[]): Markup {
  const compact = strings.map((text) => text.replace(/\n */g, ''));
  const escaped = template(Object.assign(compact, { raw: compact }), ...parts.map(flatten));
  return escaped as Markup;
}

function flatten(part: Part): unknown {
  return Array.isArray(part) ? raw(part.map((each) => html`${each}`).join('')) : part;
}

export function section(title: string, body: Part): Markup {
  return html`<h4>${title}</h4>${body}`;
}

/** Each cell carries its heading, as a narrow screen shows a row as a list. */
export function tableOf(headings: string[], rows: { cells: string[]; tone?: string }[]): Markup {
  const head = headings.map((heading) => html`<th scope="col">${heading}</th>`);
  const cellOf = (text: string, at: number): Markup =>
    at === 0
      ? html`<th scope="row">${escapeControls(text)}</th>`
      : html`<td data-label="${headings[at]}">${escapeControls(text)}</td>`;
  const body = rows.map(({ cells, tone }) => html`<tr class="${tone}">${cells.map(cellOf)}</tr>`);
  return html`<div class="scroll"><table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></div>`;
}

/** Every path in full, so that search finds it. A long list is folded. */
export function pathList(paths: string[]): Markup | false {
  const list = html`<p class="paths">${paths.map(escapeControls).join('\n')}</p>`;
  if (paths.length <= 10) return paths.length > 0 && list;
  return html`<details><summary>${plural(paths.length, 'file')}</summary>${list}</details>`;
}

export function inlineCommand(command: string): Markup {
  return html`<code>${runnable(command)}</code>`;
}

/** With a button that copies it. */
export function commandOf(label: string, command: string): Markup {
  return html`<p class="command">${label} ${inlineCommand(command)} <button type="button" data-copy>Copy</button></p>`;
}

/** Keeps the end, where a path has its file's name. */
export function clipMiddle(text: string, length: number): string {
  if (text.length <= length) return text;
  const head = Math.floor(length / 3);
  return `${text.slice(0, head)}…${text.slice(head + 1 - length)}`;
}
