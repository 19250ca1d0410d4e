// One dispatch's briefs and attempts, in the order that they happened.
import type { Brief } from '../contract/brief.ts';
import type { CheckResult, Claim, Finding, Grade } from '../contract/grade.ts';
import type { Receipt } from '../contract/receipt.ts';
import { pathsOf } from '../git/changes.ts';
import { describeCheck } from '../render/check-runs.ts';
import { doneLines } from '../render/done.ts';
import { forAnyFolder } from '../render/findings/recovery.ts';
import { talliesOf } from '../render/receipt.ts';
import { hasVerdict, type Happening } from '../store/history.ts';
import { groupBy } from '../text/group.ts';
import { clip, escapeControls, someOf } from '../text/safe-text.ts';
import { localTime } from '../text/time.ts';
import { html, section, tableOf, type Markup } from './markup.ts';

const MOST_FINDINGS = 20;
const MOST_CLAIMS = 30;
const CLAIM_ORDER: Claim['state'][] = ['contradicted', 'unchecked', 'confirmed'];
const HAPPENINGS = {
  leg: 'The agent was resumed.',
  'sent-back': 'The findings were sent back to the agent.',
  dismissed: 'It was dismissed.',
  stamped: 'Its verdict was copied into the artifact.',
};

export function storyOf(events: Happening[]): Markup {
  const attempts = events.filter((event) => event.kind === 'attempt');
  const parts = events.map((event) => {
    switch (event.kind) {
      case 'terms':
        return briefOf(event.brief);
      case 'ungraded':
        return html`<p class="aside">No verdict: ${event.reason}</p>`;
      case 'attempt': {
        const { status, next, gate } = event.grade;
        const verdict = hasVerdict(event, events) ? `${status}, ${next}` : 'no verdict';
        const title = event.receipt
          ? `Receipt: ${talliesOf(event.receipt)}`
          : `Attempt ${attempts.indexOf(event) + 1}: ${verdict}`;
        return html`<details class="attempt" ${event === attempts.at(-1) && 'open'}>
          <summary><b>${title}</b> <span class="dim">gate ${gate} · ${localTime(event.at).slice(11)}</span></summary>
          ${attemptOf(event.grade, event.receipt)}
        </details>`;
      }
      default:
        return html`<p class="aside">${HAPPENINGS[event.kind]}</p>`;
    }
  });
  return html`${parts}`;
}

function briefOf(brief: Brief): Markup | undefined {
  const terms = Object.entries(brief).map(
    ([key, value]) => `${key}: ${clip(JSON.stringify(value), 1000)}`,
  );
  return terms.length ? section('Brief', html`<pre>${terms.join('\n')}</pre>`) : undefined;
}

function attemptOf(grade: Grade, receipt?: Receipt): Markup {
  const { findings, checks, claims, report } = grade;
  const list = (title: string, items: string[] = []): Markup | false =>
    items.length > 0 &&
    section(
      title,
      html`<ul>${items.slice(0, MOST_CLAIMS).map((item) => html`<li>${clip(item, 500)}</li>`)}</ul>`,
    );
  const commits = receipt?.commits.map((id) => `${id.slice(0, 7)} ${receipt.subjects[id]}`);
  return html`${[
    findings
      .slice(0, MOST_FINDINGS)
      .map((finding) => findingOf(forAnyFolder(finding), receipt !== undefined)),
    list('What done means', doneLines(grade)),
    list('Checks', checks.map(describeCheck)),
    list('Failing tests', checks.flatMap(failingIn)),
    list('Commits', commits),
    list('Changed by the agent or by someone else', pathsOf(receipt?.unattributed ?? [])),
    list('Open questions', report?.open_questions),
    claims.length > 0 && section('Claimed and found', claimsOf(claims)),
  ]}`;
}

function findingOf(
  { severity, code, claimed, found, fix, undo, log }: Finding,
  isReceipts: boolean,
): Markup {
  const row = (label: string, text?: string): Markup | false =>
    Boolean(text) && html`<dt>${label}</dt><dd>${escapeControls(text!)}</dd>`;
  return html`<div class="finding ${severity}">
    <p><b>${severity}</b> <code>${code}</code></p>
    <dl>${row('Claimed', claimed)}${row('Found', found)}${!isReceipts && !undo && row('To do', fix)}</dl>
    ${log && html`<pre>${clip(log, 3000)}</pre>`}
    ${undo && html`<p class="undo">To undo: <code>${undo}</code> <button type="button" data-copy>Copy</button></p>`}
  </div>`;
}

function failingIn({ failing = [], newly_failing = [] }: CheckResult): string[] {
  const isNew = new Set(newly_failing);
  return [
    ...newly_failing,
    ...failing.flatMap((name) => (isNew.has(name) ? [] : `${name} (failed before too)`)),
  ];
}

/** Claims that were found alike share a row, as the files of one list do. */
function claimsOf(claims: Claim[]): Markup {
  const ordered = CLAIM_ORDER.flatMap((state) => claims.filter((claim) => claim.state === state));
  const groups = [
    ...groupBy(ordered, ({ state, field, found }) => `${state} ${field} ${found}`).values(),
  ];
  const rows = groups.slice(0, MOST_CLAIMS).map((alike) => {
    const { state, field, found } = alike[0]!;
    const cells = [
      field,
      someOf(
        alike.map(({ claimed }) => claimed),
        5,
      ),
      clip(found),
    ];
    return html`<tr class="${state}"><td>${state}</td>${cells.map((cell) => html`<td>${escapeControls(cell)}</td>`)}</tr>`;
  });
  return tableOf(['State', 'Field', 'Claimed', 'Found'], rows);
}
