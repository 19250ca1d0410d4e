import path from 'node:path';
import { check } from '../grade/check.ts';
import { formatGrade } from '../render/grade.ts';
import { readTextFile, readTextStream } from '../text/read-text.ts';
import { safeJson } from '../text/safe-text.ts';
import { defineCommand, print, usageError } from './command.ts';
import { wantsColour, withControl } from './terminal.ts';

const help = `Deterministic acceptance gate: grades a subagent's return against the disk.

Usage: check-dispatch-artifact [RETURN | -] [options]
       returnslip check [RETURN | -] [options]

  RETURN          The agent's final message, with or without the host's wrapper.
                  Standard input if it is - or left out.
  --dispatch ID   Compare with what \`returnslip begin\` recorded.
  --base REV      Compare with a commit. With neither: HEAD, or the claimed commit's parent.
  --transcript FILE
                  The agent's .jsonl transcript: proves its preload, and sums its tokens.
  --lenient       Make faults of structure warnings.
  --json          Print the whole grade as JSON.
  -h, --help      Print this help.
  --version       Print the version.

Exit status: 0 usable, 1 unusable, 2 could not grade.

Examples:
  id=$(returnslip begin --brief brief.yaml)      # before the agent runs
  check-dispatch-artifact return.md --dispatch "$id"
  check-dispatch-artifact --base main --json < return.md`;

export const command = defineCommand({
  help,
  flags: {
    dispatch: 'string',
    base: 'string',
    transcript: 'string',
    lenient: 'boolean',
    json: 'boolean',
  },
  operands: 1,
  async run({ json, ...options }, [file]) {
    if (file === undefined && process.stdin.isTTY)
      throw usageError('name the file that holds the return, or pipe it in.');
    const isFile = file !== undefined && file !== '-';
    const text = isFile
      ? readTextFile(file, 'the return')
      : await readTextStream(process.stdin, 'the return');
    const returnFile = isFile ? path.resolve(file) : undefined;

    const grade = await withControl((control) =>
      check(text, { ...options, ...control, returnFile }),
    );
    print(json ? safeJson(grade) : formatGrade(grade, { color: wantsColour() }));
    return grade.status === 'usable' ? 0 : 1;
  },
});
