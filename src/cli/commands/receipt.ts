import path from 'node:path';
import { receipt, type ReceiptOptions } from '../../api/receipt.ts';
import { countOf, formatReceipt } from '../../render/receipt.ts';
import { safeJson } from '../../text/safe-text.ts';
import { defineCommand, print } from '../command.ts';
import { readInput } from '../input.ts';
import { withControl } from '../terminal.ts';

const help = `Says what changed, and what is wrong with that. It needs no report.

Usage: returnslip receipt [--dispatch ID | --base REV] [--checks] [--json]
                          [--message FILE] [--transcript FILE]

  --dispatch ID   Since that dispatch began. A subagent's id will do. If \`begin\` made it, and it
                  has no verdict, the receipt is recorded and ends the run.
  --base REV      Since the merge base of REV and HEAD. Default: HEAD.
  --checks        Also run the configured checks, if files changed.
  --message FILE  The agent's last message, whose statements are checked. - is standard input.
  --transcript FILE
                  The agent's .jsonl transcript: shows what it did, and backs its statements.

Exit status: 0 no error, 1 an error, 2 no receipt could be made.

Example:
  returnslip receipt --base main --checks`;

export const command = defineCommand({
  help,
  flags: {
    dispatch: 'string',
    base: 'string',
    checks: 'boolean',
    message: 'string',
    transcript: 'string',
    json: 'boolean',
  },
  operands: 0,
  async run({ json, message: file, ...flags }) {
    const options = { ...flags, ...(file !== undefined && (await messageIn(file))) };
    const made = await withControl((control) => receipt({ ...options, ...control }));
    print(json ? safeJson(made) : formatReceipt(made));
    return countOf(made, 'error') ? 1 : 0;
  },
});

async function messageIn(file: string): Promise<ReceiptOptions> {
  const message = await readInput(file, 'the message');
  return { message, messageFile: file === '-' ? undefined : path.resolve(file) };
}
