// The one plain line that the person sees in the host. No model is sent it.
import type { Config } from '../contract/config.ts';
import type { Finding, Grade, Next } from '../contract/grade.ts';
import type { Receipt } from '../contract/receipt.ts';
import { plural } from '../text/plural.ts';
import { clip, safeLine } from '../text/safe-text.ts';

export interface Named {
  id: string;
  type: string;
  task?: string;
}

type Level = Config['notify'];

const STATUSES: Record<Next, string> = {
  accept: 'usable',
  review: 'usable, but needs a look',
  resume: 'unusable',
  redispatch: 'unusable',
  escalate: 'unusable',
};
/** The only warnings that give a line: lost work, a silenced test, and a false statement. */
const TOLD_WARNINGS = new Set([
  'work-deleted',
  'work-replaced',
  'work-dropped',
  'work-wiped',
  'ignored-lost',
  'test-silenced',
  'statement-false',
]);
const GATES = { pass: 'checks pass', fail: 'checks fail', unchecked: 'no checks ran' };

export function verdictForPerson(agent: Named, grade: Grade, level: Level): string | undefined {
  const { next, findings, changes = [], gate } = grade;
  if (level === 'off' || (level === 'problems' && next === 'accept')) return undefined;
  const files = changes.filter(({ owner }) => owner === 'agent').length;
  const decisiveFirst = findings.toSorted(
    (a, b) => Number(b.next === next) - Number(a.next === next),
  );
  const reason =
    next === 'accept'
      ? `${plural(files, 'file')} changed, ${GATES[gate]}.`
      : mainReason(decisiveFirst);
  return `returnslip: the report of ${nameOf(agent)} is ${STATUSES[next]}: ${reason}`;
}

export function ungradedForPerson(agent: Named, reason: string, level: Level): string | undefined {
  if (level === 'off') return undefined;
  return `returnslip: the report of ${nameOf(agent)} is ungraded: ${safeLine(clip(reason, 200))}`;
}

export function receiptForPerson(agent: Named, receipt: Receipt, level: Level): string | undefined {
  const problems = receipt.findings.filter(concernsPerson);
  if (level === 'off' || !problems.length) return undefined;
  return `returnslip: ${problems[0]!.severity} after ${nameOf(agent)}: ${mainReason(problems)}`;
}

export function vanishedForPerson(root: string): string {
  return (
    `returnslip: the git repository at ${safeLine(clip(root, 200))} vanished while an agent ran. ` +
    'The copies that returnslip kept went with it, so it has to come from a remote or a backup.'
  );
}

export function concernsPerson({ severity, code, quiet }: Finding): boolean {
  return !quiet && (severity === 'error' || (severity === 'warning' && TOLD_WARNINGS.has(code)));
}

/** The first finding and, wherever it stands, the first loss that can be undone. */
function mainReason(findings: Finding[]): string {
  const undoable = findings.find(({ undo }) => undo);
  const shown = findings.filter((finding, at) => at === 0 || finding === undoable);
  const sentences = shown.map(
    (finding) => `${reasonIn(finding)}.${finding.undo ? ` To undo: \`${finding.undo}\`` : ''}`,
  );
  const more = findings.filter((each) => each.severity !== 'note' && !shown.includes(each)).length;
  return safeLine(`${sentences.join(' Also, ')}${more ? ` (and ${more} more)` : ''}`);
}

export function reasonIn({ claimed, found }: Finding): string {
  const reason = claimed ? `it claims ${clip(claimed, 80)}, but found: ${found}` : found;
  return clip(reason, 320).replace(/\.$/, '');
}

function nameOf({ id, type, task }: Named): string {
  return safeLine(task ? `${clip(type, 60)} "${clip(task, 60)}"` : clip(type || `agent ${id}`, 60));
}
