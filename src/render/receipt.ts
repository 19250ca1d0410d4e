// A receipt as text. Every subagent's parent reads one, so it is kept short.
import type { Finding } from '../contract/grade.ts';
import { LIMITS } from '../contract/limits.ts';
import type { AgentActivity, Receipt, ReceiptFile } from '../contract/receipt.ts';
import { pathsOf } from '../git/changes.ts';
import { plural } from '../text/plural.ts';
import { clip, safeLine, someOf } from '../text/safe-text.ts';
import { forAnyFolder } from './findings/recovery.ts';
import { withRunnableCommands } from './windows-commands.ts';

const MOST_FILES = 20;
const MOST_COMMITS = 5;
/** Room for the lines that say what was cut. */
const FRAME_CHARACTERS = 120;

export function countOf(
  { findings }: Pick<Receipt, 'findings'>,
  severity: Finding['severity'],
): number {
  return findings.filter((finding) => finding.severity === severity).length;
}

/** The receipt's line, then the files, commits, activity and findings, in 1,500 characters at most. */
export function formatReceipt(receipt: Receipt): string {
  const { files, unattributed, commits, subjects } = receipt;
  const first = receiptLine(receipt);
  // An unreadable folder would be noted on every receipt.
  const findings = receipt.findings.filter(
    ({ code }) => files.length || code !== 'folder-unreadable',
  );
  const doubtful = clip(someOf(pathsOf(unattributed), 5), 200);

  let room = LIMITS.receiptCharacters - first.length - FRAME_CHARACTERS;
  /** Takes as many lines as there is still room for. */
  const fit = (lines: string[], noun: string, most = Infinity): string[] => {
    const shown: string[] = [];
    for (const line of lines.slice(0, most).map((each) => withRunnableCommands(safeLine(each)))) {
      if (line.length >= room) break;
      shown.push(line);
      room -= line.length + 1;
    }
    const cut = lines.length - shown.length;
    return cut ? [...shown, `  … and ${cut} more ${noun}`] : shown;
  };
  // Findings get their room first, though they are printed last.
  const findingLines = fit(findings.map(forAnyFolder).map(findingLine), 'findings');
  const activityLines = fit(receipt.activity ? [activityLine(receipt.activity)] : [], 'facts');
  const doubtfulLines = fit(
    doubtful ? [`  also changed, by the agent's commands or by someone else: ${doubtful}`] : [],
    'changes',
  );
  const commitLines = fit(
    commits.map((id) => `  commit ${id.slice(0, 7)} ${clip(subjects[id] ?? '', 60)}`),
    'commits',
    MOST_COMMITS,
  );
  const fileLines = fit(files.map(fileLine), 'files', MOST_FILES);
  const body = [fileLines, doubtfulLines, commitLines, activityLines, findingLines].flat();
  return `${[first, ...body].join('\n')}\n`;
}

function receiptLine(receipt: Receipt): string {
  const { files, commits, gate, dispatch } = receipt;
  const counts = `errors=${countOf(receipt, 'error')} warnings=${countOf(receipt, 'warning')}`;
  const id = dispatch ? ` dispatch=${dispatch}` : '';
  return `receipt files=${files.length} commits=${commits.length} gate=${gate} ${counts}${id}`;
}

const TEST_RESULTS = { pass: 'passed', fail: 'failed', unknown: 'showed no result' };

function activityLine(activity: AgentActivity): string {
  const { tool_calls, files_read, last_test_run: run, helpers_not_back: helpers } = activity;
  const counts = run?.tests ? ` (${run.tests.passed} passed, ${run.tests.failed} failed)` : '';
  const facts = [
    tool_calls
      ? `${plural(tool_calls, 'tool call')}, ${plural(files_read, 'file')} read`
      : 'no tool call',
    run && `its last test run, \`${clip(run.command, 60)}\`, ${TEST_RESULTS[run.result]}${counts}`,
    run?.code_edited_after && 'code was edited after it',
    activity.ended_with_no_text && 'it ended with no text',
    helpers > 0 && `${plural(helpers, 'helper')} of its own had not come back`,
  ];
  return `  activity: ${facts.filter(Boolean).join('; ')}`;
}

/** As in "1 error and 2 warnings". */
export function talliesOf(graded: Pick<Receipt, 'findings'>): string {
  const tallies = (['error', 'warning'] as const).flatMap((severity) => {
    const count = countOf(graded, severity);
    return count ? plural(count, severity) : [];
  });
  return tallies.join(' and ') || 'nothing wrong';
}

export function fileLine({ path, change, added, removed }: ReceiptFile): string {
  const lines = [added && `+${added}`, removed && `-${removed}`].filter(Boolean);
  return `  ${[change, clip(path, 120), ...lines].join(' ')}`;
}

/** Leaves out the finding's `fix`, which speaks of a brief and a report that this agent never had. */
export function findingLine({ severity, code, found, undo }: Finding): string {
  return `${severity} ${code}: ${clip(found, 300)}${undo ? `. To undo: ${undo}` : ''}`;
}
