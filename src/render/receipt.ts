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
  const doubt = clip(someOf(pathsOf(unattributed), 5), 200);

  let room = LIMITS.receiptCharacters - first.length - FRAME_CHARACTERS;
  const fit = (lines: string[], what: string, most = Infinity): string[] => {
    const shown: string[] = [];
    for (const line of lines.slice(0, most).map((each) => withRunnableCommands(safeLine(each)))) {
      if (line.length >= room) break;
      shown.push(line);
      room -= line.length + 1;
    }
    const cut = lines.length - shown.length;
    return cut ? [...shown, `  … and ${cut} more ${what}`] : shown;
  };
  // Findings get their room first, though they are printed last.
  const told = fit(findings.map(forAnyFolder).map(findingLine), 'findings');
  const did = fit(receipt.activity ? [activityLine(receipt.activity)] : [], 'facts');
  const doubts = fit(
    doubt ? [`  also changed, by the agent's commands or by someone else: ${doubt}`] : [],
    'changes',
  );
  const made = fit(
    commits.map((id) => `  commit ${id.slice(0, 7)} ${clip(subjects[id] ?? '', 60)}`),
    'commits',
    MOST_COMMITS,
  );
  const changed = fit(files.map(fileLine), 'files', MOST_FILES);
  return `${[first, ...changed, ...doubts, ...made, ...did, ...told].join('\n')}\n`;
}

function receiptLine(receipt: Receipt): string {
  const { files, commits, gate, dispatch } = receipt;
  const counts = `errors=${countOf(receipt, 'error')} warnings=${countOf(receipt, 'warning')}`;
  const id = dispatch ? ` dispatch=${dispatch}` : '';
  return `receipt files=${files.length} commits=${commits.length} gate=${gate} ${counts}${id}`;
}

const TEST_RESULTS = { pass: 'passed', fail: 'failed', unknown: 'showed no result' };

function activityLine(activity: AgentActivity): string {
  const {
    tool_calls: calls,
    files_read: files,
    last_test_run: run,
    helpers_not_back: out,
  } = activity;
  const counts = run?.tests ? ` (${run.tests.passed} passed, ${run.tests.failed} failed)` : '';
  const facts = [
    calls ? `${plural(calls, 'tool call')}, ${plural(files, 'file')} read` : 'no tool call',
    run && `its last test run, \`${clip(run.command, 60)}\`, ${TEST_RESULTS[run.result]}${counts}`,
    run?.code_edited_after && 'code was edited after it',
    activity.ended_with_no_text && 'it ended with no text',
    out > 0 && `${plural(out, 'helper')} of its own had not come back`,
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

/** A finding's `fix` speaks of briefs and reports, which this agent did not have. */
export function findingLine({ severity, code, found, undo }: Finding): string {
  return `${severity} ${code}: ${clip(found, 300)}${undo ? `. To undo: ${undo}` : ''}`;
}
