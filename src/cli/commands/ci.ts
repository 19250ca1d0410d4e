import {
  annotation,
  annotationsOf,
  asPlainLog,
  isOnGitHub,
  readEvent,
  writeOutputs,
  writeSummary,
} from '../../ci/github.ts';
import { readMergeRequest } from '../../ci/gitlab.ts';
import { gradeBranch, type BranchGrade } from '../../ci/grade-branch.ts';
import { formatFailureMarkdown, formatMarkdown } from '../../ci/markdown.ts';
import { redacted } from '../../ci/redacted.ts';
import { messageOf } from '../../contract/errors.ts';
import { formatGrade } from '../../render/grade.ts';
import { formatReceipt } from '../../render/receipt.ts';
import { readTextFile } from '../../text/read-text.ts';
import { safeJson } from '../../text/safe-text.ts';
import { defineCommand, print, usageError, type Flags } from '../command.ts';
import { wantsColour, withControl } from '../terminal.ts';

const help = `Grades a branch in CI: by the report in its description or, with none, by a receipt.

Usage: returnslip ci [--base REV] [--report FILE] [--brief FILE] [--fail-on review] [--json]

  --base REV         What the branch is to be merged into. The config is the one committed there.
  --report FILE      The description. A report may stand anywhere in it.
  --brief FILE       A brief, such as a fence, to hold the branch to.
  --fail-on review   Also fail if a person should look at the findings.

On GitHub it takes the base and the description from the event, and writes the step's summary,
annotations and outputs.

Exit status: 0 usable, 1 unusable or a receipt with an error, 2 could not grade.

Example:
  returnslip ci --base origin/main --report description.md`;

const FLAGS = {
  base: 'string',
  report: 'string',
  brief: 'string',
  'fail-on': 'string',
  json: 'boolean',
} as const;

export const command = defineCommand({
  help,
  flags: FLAGS,
  operands: 0,
  async run(flags) {
    const { 'fail-on': failOn = 'error', json } = flags;
    if (failOn !== 'review' && failOn !== 'error') {
      throw usageError('--fail-on is review or error.');
    }
    const graded = await redacted(process.cwd(), () => gradeByFlags(flags)).catch(publishFailure);
    const { grade, receipt } = graded;
    const { status, next, gate, findings } = grade;
    writeSummary(formatMarkdown(graded));
    writeOutputs({ kind: receipt ? 'receipt' : 'verdict', status, next, gate });

    const text = receipt ? formatReceipt(receipt) : formatGrade(grade, { color: wantsColour() });
    // GitHub's runner obeys `##[command]` anywhere in a line. A JSON parser undoes this escape.
    if (json) print(safeJson(receipt ?? grade).replaceAll('##[', '#\\u0023['));
    else print(isOnGitHub() ? [asPlainLog(text), ...annotationsOf(findings)].join('\n') : text);
    return status === 'unusable' || (failOn === 'review' && next === 'review') ? 1 : 0;
  },
});

function publishFailure(error: unknown): never {
  const cause = messageOf(error);
  writeSummary(formatFailureMarkdown(cause));
  if (isOnGitHub()) print(annotation('error', cause, { title: 'returnslip could not grade' }));
  throw error;
}

async function gradeByFlags(flags: Flags<typeof FLAGS>): Promise<BranchGrade> {
  const event = readEvent();
  const base = flags.base ?? event.base;
  if (base === undefined) throw usageError('this is no pull request of GitHub, so give --base.');
  const description = flags.report
    ? readTextFile(flags.report, 'the report')
    : (event.description ?? '');
  const request = {
    ...readMergeRequest(description),
    ...event,
    isBaseNamed: flags.base !== undefined,
    base,
    description,
    brief: flags.brief && readTextFile(flags.brief, 'the brief'),
  };
  return withControl((control) => gradeBranch(process.cwd(), request, control));
}
