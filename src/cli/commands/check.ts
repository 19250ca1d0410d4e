import path from 'node:path';
import { check } from '../../api/check.ts';
import { formatGrade } from '../../render/grade.ts';
import { lookAt } from '../../system/files.ts';
import { errorObjectOf } from '../../text/error-message.ts';
import { safeJson } from '../../text/safe-text.ts';
import { type Command, defineCommand, print, printJson, usageError } from '../command.ts';
import { readInput } from '../input.ts';
import { wantsColour, withControl } from '../terminal.ts';

const help = `Deterministic acceptance gate: grades a subagent's return against the disk.

Usage: check-dispatch-artifact [RETURN | -] [options]
       returnslip check [RETURN | -] [options]
       check-dispatch-artifact DIR --index-name NAME.md [folder options]

  RETURN          The agent's final message, with or without the host's wrapper.
                  Standard input if it is - or left out.
  --dispatch ID   Compare with what \`returnslip begin\` recorded.
  --base REV      Compare with the merge base of REV and HEAD. All since is the agent's.
                  With neither flag: HEAD, or the claimed commit's parent.
  --transcript FILE
                  The agent's .jsonl transcript: proves its preload, and sums its tokens.
  --fresh         Run the checks in a throwaway checkout: the baseline plus the agent's changes.
  --lenient       Make faults of structure warnings.
  --json          Print the whole grade as JSON or, on exit 2, the error and its code.
  -h, --help      Print this help.
  --version       Print the version.

The last form checks a discovery index and its sidecars, and needs no repository:

  --newer-than FILE     The index must be newer than this file.
  --expect-index PATH   This path must be the index.
  --expect-sidecars N   The index must name this many sidecars.

Exit status: 0 usable, 1 unusable, 2 could not grade.

Examples:
  id=$(returnslip begin --brief brief.yaml)      # before the agent runs
  check-dispatch-artifact return.md --dispatch "$id"
  check-dispatch-artifact --base main --json < return.md
  check-dispatch-artifact .work/login --index-name EXPLORE.md`;

const FOLDER_FLAGS = {
  'index-name': 'string',
  'newer-than': 'string',
  'expect-index': 'string',
  'expect-sidecars': 'string',
} as const;

const checkCommand = defineCommand({
  help,
  flags: {
    dispatch: 'string',
    base: 'string',
    transcript: 'string',
    fresh: 'boolean',
    lenient: 'boolean',
    json: 'boolean',
    ...FOLDER_FLAGS,
  },
  operands: 1,
  async run(flags, [file]) {
    // The slash makes a link to a folder count as the folder.
    const isFolder = file !== undefined && lookAt(`${file}/`)?.isDirectory();
    if (isFolder || Object.keys(flags).some((name) => name in FOLDER_FLAGS)) {
      return (await import('../check-folder.ts')).checkFolder(file, flags);
    }
    const { json, ...options } = flags;
    if (file === undefined && process.stdin.isTTY) {
      throw usageError('name the file that holds the return, or pipe it in.');
    }
    const text = await readInput(file ?? '-', 'the return');
    const returnFile = file === undefined || file === '-' ? undefined : path.resolve(file);

    const grade = await withControl((control) =>
      check(text, { ...options, ...control, returnFile }),
    );
    print(json ? safeJson(grade) : formatGrade(grade, { color: wantsColour() }));
    return grade.status === 'usable' ? 0 : 1;
  },
});

/** With --json, an error is also printed as JSON. `main` still prints its line, and exits 2. */
export const command: Command = (args) =>
  checkCommand(args).catch((error: unknown) => {
    if (args.includes('--json')) printJson(errorObjectOf(error));
    throw error;
  });
