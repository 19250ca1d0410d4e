// One dispatch's briefs and attempts, in the order that they happened.
import type { Brief } from '../contract/brief.ts';
import type { CheckResult, Claim, Grade } from '../contract/grade.ts';
import type { Receipt } from '../contract/receipt.ts';
import { pathsOf } from '../git/changes.ts';
import { describeCheck } from '../render/check-runs.ts';
import { doneLines } from '../render/done.ts';
import { talliesOf } from '../render/receipt.ts';
import { hasVerdict, type Happening } from '../store/history.ts';
import { groupBy } from '../text/group.ts';
import { plural } from '../text/plural.ts';
import { clip, escapeControls } from '../text/safe-text.ts';
import { localTime } from '../text/time.ts';
import { findingOf } from './finding.ts';
import {
  clipMiddle,
  html,
  inlineCommand,
  pathList,
  section,
  tableOf,
  type Markup,
} from './markup.ts';

const MOST_FINDINGS = 20;
const MOST_ITEMS = 30;
const MOST_ALIKE = 5;
const CLAIM_ORDER: Claim['state'][] = ['contradicted', 'unchecked', 'confirmed'];
const EVENT_SENTENCES = {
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
        return html`<p class="aside">${EVENT_SENTENCES[event.kind]}</p>`;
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
  const commits = receipt?.commits.map((id) => `${id.slice(0, 7)} ${receipt.subjects[id]}`);
  const doubtful = pathList(pathsOf(receipt?.unattributed ?? []));
  const problems = report?.problems.map(
    ({ kind, what, evidence }) => `${kind}: ${what}${evidence ? ` (${evidence})` : ''}`,
  );
  return html`${[
    findings.slice(0, MOST_FINDINGS).map((finding) => findingOf(finding, receipt !== undefined)),
    restOf(findings.length - MOST_FINDINGS, 'finding'),
    listOf('Deviations and other problems that it reported', problems),
    listOf('Risks', report?.risks),
    listOf('Open questions', report?.open_questions),
    listOf('What done means', doneLines(grade)),
    listOf('Checks', checks.map(describeCheck)),
    listOf('Failing tests', checks.flatMap(failingIn)),
    listOf('Commits', commits),
    doubtful && section('Changed by the agent or by someone else', doubtful),
    claims.length > 0 && section('Claimed and found', claimsOf(claims)),
  ]}`;
}

function listOf(title: string, items: string[] = []): Markup | false {
  const shown = items
    .slice(0, MOST_ITEMS)
    .map((item) => html`<li>${escapeControls(clipMiddle(item, 500))}</li>`);
  const rest = restOf(items.length - MOST_ITEMS, 'line');
  return items.length > 0 && section(title, html`<ul>${shown}</ul>${rest}`);
}

function restOf(count: number, what: string): Markup | false {
  const command = inlineCommand('returnslip show ID --json');
  return (
    count > 0 &&
    html`<p class="aside">And ${plural(count, `more ${what}`)}. ${command} has them all.</p>`
  );
}

function failingIn({ failing = [], newly_failing = [] }: CheckResult): string[] {
  const isNew = new Set(newly_failing);
  return [
    ...newly_failing,
    ...failing.flatMap((name) => (isNew.has(name) ? [] : `${name} (failed before too)`)),
  ];
}

/** Claims with the same state, field and evidence share a row, such as all the files of one list. */
function claimsOf(claims: Claim[]): Markup {
  const ordered = CLAIM_ORDER.flatMap((state) => claims.filter((claim) => claim.state === state));
  const groups = [
    ...groupBy(ordered, ({ state, field, found }) => `${state} ${field} ${found}`).values(),
  ];
  const rows = groups.slice(0, MOST_ITEMS).map((alike) => {
    const { state, field, found } = alike[0]!;
    const named = alike.slice(0, MOST_ALIKE).map(({ claimed }) => clipMiddle(claimed, 160));
    const rest = alike.length > MOST_ALIKE ? ` and ${alike.length - MOST_ALIKE} more` : '';
    return { tone: state, cells: [state, field, named.join(', ') + rest, clipMiddle(found, 200)] };
  });
  const table = tableOf(['State', 'Field', 'Claimed', 'Found'], rows);
  return html`${table}${restOf(groups.length - MOST_ITEMS, 'row')}`;
}
