// A branch's grade in Markdown. Text from the pull request appears only in code blocks, so that it
// cannot add links, images or headings.
import type { CheckResult, Grade, Next } from '../contract/grade.ts';
import { describeCheck } from '../render/check-runs.ts';
import { claimTable } from '../render/dispatches.ts';
import { doneLines } from '../render/done.ts';
import { formatFinding } from '../render/grade.ts';
import { fileLine, talliesOf } from '../render/receipt.ts';
import { clip, escapeControls } from '../text/safe-text.ts';
import type { BranchGrade } from './grade-branch.ts';

/** GitHub drops a step's summary that is over 1 MiB. */
const MOST_BYTES = 900_000;
const MOST_LINES = 300;

const MEANINGS: Record<Next, string> = {
  accept: 'The report is true, and the work is complete.',
  review: 'Nothing in the report proved false, but the findings need a look.',
  resume: 'Do not rely on the report. Its author can mend it, or the work.',
  redispatch: 'Do not rely on the report. The work has to be started again.',
  escalate: 'Do not rely on the report. Harm was done.',
};
const GATES = {
  pass: 'The checks pass.',
  fail: 'The checks fail.',
  unchecked: 'The checks settled nothing.',
};

export function formatMarkdown({ grade, receipt }: BranchGrade): string {
  const { status, next, findings, checks, changes = [], report } = grade;
  const gateSentence = describeGate(grade);
  const files = receipt?.files.map(fileLine) ?? changes.map(({ kind, path }) => `${kind} ${path}`);
  const sections = [
    `## returnslip: ${receipt ? `a receipt, with ${talliesOf(receipt)}` : status}`,
    `${receipt ? 'There is no report to check.' : MEANINGS[next]} ${gateSentence}`,
    ...findings.map((finding) => {
      const [, ...details] = formatFinding(
        receipt ? { ...finding, fix: undefined } : finding,
      ).split('\n');
      return `**${finding.severity}** \`${finding.code}\`\n\n${codeBlock(details)}`;
    }),
    ...folded('What done means', doneLines(grade), true),
    ...folded('Open questions', report?.open_questions ?? [], true),
    ...folded('Checks', checks.flatMap(checkLines), true),
    ...folded(`Files (${files.length})`, files, receipt !== undefined),
    ...folded('Claimed and found', claimTable(grade).split('\n').filter(Boolean), false),
  ];
  return withinLimit(sections).join('\n\n');
}

function withinLimit(sections: string[]): string[] {
  let bytes = 0;
  for (const [at, section] of sections.entries()) {
    bytes += Buffer.byteLength(section);
    if (bytes >= MOST_BYTES) {
      return [...sections.slice(0, at), 'The rest is cut. `--json` has it all.'];
    }
  }
  return sections;
}

export function formatFailureMarkdown(cause: string): string {
  return `## returnslip: could not grade\n\n${codeBlock([cause])}`;
}

function describeGate({ gate, checks, findings }: Grade): string {
  if (!checks.length) {
    return 'No check ran. To have one, run `returnslip init`, and commit its config to the base.';
  }
  const failsMerged = gate === 'pass' && findings.some(({ code }) => code === 'gate-clouded');
  return failsMerged
    ? 'The checks pass on the branch alone, **but fail once it is merged.**'
    : GATES[gate];
}

function checkLines(check: CheckResult): string[] {
  const failing = check.newly_failing?.slice(0, 20).map((test) => `  fails: ${test}`) ?? [];
  return [describeCheck(check), ...failing];
}

function folded(title: string, lines: string[], isOpen: boolean): string[] {
  if (!lines.length) return [];
  const opening = `<details${isOpen ? ' open' : ''}><summary>${title}</summary>`;
  return [`${opening}\n\n${codeBlock(lines.map((line) => line.trimEnd()))}\n\n</details>`];
}

/** The block opens with more backticks than any line has in a row, so that no line can close it. */
function codeBlock(lines: string[]): string {
  const shown = lines.slice(0, MOST_LINES).map((line) => escapeControls(clip(line, 800)));
  if (lines.length > shown.length) shown.push(`… and ${lines.length - shown.length} more`);
  const text = shown.join('\n');
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}text\n${text}\n${fence}`;
}
