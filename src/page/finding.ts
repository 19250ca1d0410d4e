// A finding as it was graded, and a loss as it stands now.
import { pathsBack, type Loss } from '../attention/losses.ts';
import type { Finding } from '../contract/grade.ts';
import { isLoss } from '../contract/losses.ts';
import { forAnyFolder } from '../render/findings/recovery.ts';
import { clip, escapeControls } from '../text/safe-text.ts';
import { commandOf, html, pathList, section, type Markup, type Part } from './markup.ts';

/** A loss is shown without its stored command, which may be out of date. `lossOf` has today's. */
export function findingOf(stored: Finding, isOnReceipt: boolean): Markup {
  const finding = forAnyFolder(stored);
  const { fix, undo } = finding;
  if (isLoss(finding)) return frameOf(finding);
  if (!undo) return frameOf(finding, isOnReceipt ? undefined : fix);
  const caution = html`<p class="dim">That replaces any newer work in these files.</p>`;
  return frameOf(finding, undefined, [commandOf('To undo:', undo), caution]);
}

export function lossesOf(losses: Loss[]): Markup | false {
  return losses.length > 0 && section('Lost work', losses.map(lossOf));
}

function lossOf(loss: Loss): Markup {
  const { finding, left, newer, isDismissed } = loss;
  const back = pathsBack(loss);
  if (!left) {
    return html`<div class="finding good">
      <p><b>The work is back.</b> <code>${finding.code}</code></p>${pathList(back)}
    </div>`;
  }
  const { fix, undo } = forAnyFolder(left);
  const warning = html`<div class="caution">
    <b>The command would replace newer work.</b> It saves that first. Changed since the loss:
    ${pathList(newer)}
  </div>`;
  return frameOf(left, undo ? undefined : fix, [
    back.length > 0 && html`<p>Already back:</p>${pathList(back)}`,
    newer.length > 0 && warning,
    undo && commandOf('To bring it back:', undo),
    isDismissed && html`<p class="dim">This loss was dismissed.</p>`,
  ]);
}

function frameOf(finding: Finding, toDo?: string, advice?: Part): Markup {
  const { severity, code, claimed = '', found, paths = [], log } = finding;
  const row = (label: string, text?: string): Markup | false =>
    Boolean(text) && html`<dt>${label}</dt><dd>${escapeControls(text!)}</dd>`;
  // The stored sentence names only the first few paths, and only the start of a long one.
  const isCut = paths.some((path) => !found.includes(path) && !claimed.includes(path));
  const files = isCut && html`<dt>Files</dt><dd>${pathList(paths)}</dd>`;
  return html`<div class="finding ${severity}">
    <p><b>${severity}</b> <code>${code}</code></p>
    <dl>${row('Claimed', claimed)}${row('Found', found)}${files}${row('To do', toDo)}</dl>
    ${log && html`<pre>${clip(log, 3000)}</pre>`}
    ${advice}
  </div>`;
}
