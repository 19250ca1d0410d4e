// The messages that hooks send to a parent or an agent. The host joins the texts of parallel hooks
// without labels, so each message to a parent names its agent.
import type { Brief } from '../contract/brief.ts';
import type { Attempt } from '../contract/dispatch.ts';
import type { Grade, Next } from '../contract/grade.ts';
import type { Receipt } from '../contract/receipt.ts';
import { clip, safeLine, someOf } from '../text/safe-text.ts';
import { formatGrade, formatWithin } from './grade.ts';
import type { Named } from './person.ts';
import { findingLine, formatReceipt } from './receipt.ts';

interface ParentNotice {
  agent: Named;
  grade: Grade;
  /** The attempts that the agent was sent back from, which the parent never saw. */
  earlier: Grade[];
  /** Files that have changed since the grade. */
  moved: string[];
  /** Characters for the grade itself. */
  room: number;
  /** The tool with which the parent writes to an agent. */
  messageTool: string;
}

const adviceByNext = (messageTool: string): Record<Next, string> => ({
  accept: 'Rely on the report.',
  review: 'Rely on the report, but look at the findings before you build on the work.',
  resume: `Do not rely on the report. Send the findings to this agent with ${messageTool}.`,
  redispatch:
    'Do not rely on the report, or resume this agent. Remove the cause, and dispatch a new one.',
  escalate: 'Do not rely on the report. Tell the user what was found before you do anything else.',
});

const MOST_UNHEARD = 5;

const MEND =
  'Mend the work or the report, so that the report is true. An honest partial result is fine. ' +
  'Leave alone any change that is not yours. Then send the whole report again, with no text ' +
  'before it: the parent sees only your last message.';

export const UNREAD_BRIEF =
  'No brief applied. One in the spawn message cannot be read: set it with `returnslip brief` first.\n';

/** The message for an agent that is sent back. */
export function formatMendRequest(grade: Grade): string {
  return `returnslip checked your report against the disk.\n\n${formatGrade(grade)}\n${MEND}`;
}

/** The message for an agent whose edit is refused. */
export function formatFenceRefusal(file: string, { role }: Brief): string {
  if (role === 'verifier') {
    return 'returnslip: a verifier writes nothing. Report what is wrong as a FAIL.';
  }
  return (
    `returnslip: ${safeLine(clip(file))} is outside your fence. Do not write it another way. ` +
    'Finish everything that the fence allows. Then ask for this file under open_questions, ' +
    'naming what needs it and your recommended default.'
  );
}

export function formatParentNotice(notice: ParentNotice): string {
  const { agent, grade, earlier, moved, room, messageTool } = notice;
  const faults = earlier.flatMap(({ findings }) =>
    findings.filter(({ severity }) => severity === 'error'),
  );
  const faultList = [
    ...new Set(faults.map(({ code, claimed, found }) => `${code} (${clip(claimed ?? found, 60)})`)),
  ];
  const notes = [
    faults.length && `An earlier attempt was sent back for: ${safeLine(someOf(faultList, 4))}.`,
    moved.length &&
      `This verdict is stale. Changed since it was given: ${safeLine(someOf(moved, 4))}.`,
    `Next: ${adviceByNext(messageTool)[grade.next]}`,
  ];
  return `returnslip graded the return of ${nameOf(agent)}:\n${formatWithin(grade, room)}\n${notes.filter(Boolean).join('\n')}\n`;
}

/** The receipt's own first line names the agent, as its id is the dispatch's. */
export function formatReceiptNotice(receipt: Receipt): string {
  const mustTell = receipt.findings.some(({ severity, quiet }) => severity === 'error' && !quiet);
  const advice = mustTell ? 'Tell the user of each error before you go on.\n' : '';
  return `returnslip found this on disk after the agent's run:\n${formatReceipt(receipt)}${advice}`;
}

/** Tells the main agent of findings that it has missed: in its own last turn, or in a helper's run. */
export function formatUnheard(agent: Named, { grade }: Pick<Attempt, 'grade'>): string {
  const problems = grade.findings.filter(({ severity, quiet }) => severity !== 'note' && !quiet);
  const lines = problems.slice(0, MOST_UNHEARD).map((finding) => safeLine(findingLine(finding)));
  return [
    `returnslip found this on disk after the run of ${nameOf(agent)}:`,
    ...lines,
    `\`returnslip show ${safeLine(agent.id)}\` has the record. Take it into account, and undo nothing unless the user asks.\n`,
  ].join('\n');
}

export function formatNoReceipt(agent: Named, reason: string): string {
  return `returnslip has no receipt for ${nameOf(agent)}: ${safeLine(clip(reason, 300))}\n`;
}

export function formatUngraded(agent: Named, reason: string): string {
  return (
    `returnslip: the return of ${nameOf(agent)} is ungraded: ${safeLine(clip(reason, 600))}\n` +
    'None of its claims is confirmed, and this is no fault of the agent. Remove the cause, then ' +
    `pipe the return to \`check-dispatch-artifact --dispatch ${safeLine(agent.id)}\`, or tell the user that it is unchecked.\n`
  );
}

function nameOf({ id, type }: Named): string {
  return safeLine(clip(type ? `agent ${id} (${type})` : `agent ${id}`));
}
