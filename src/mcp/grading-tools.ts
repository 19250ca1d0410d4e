import type { McpServer } from '@modelcontextprotocol/server';
import { type TBoolean, type TOptional, type TString, Type } from 'typebox';
import { check } from '../api/check.ts';
import { ReturnslipError } from '../contract/errors.ts';
import { Grade } from '../contract/grade.ts';
import { Closed } from '../contract/shapes.ts';
import { safeLine } from '../text/safe-text.ts';
import { addTool } from './tool.ts';
import { receipt } from '../api/receipt.ts';
import { Receipt } from '../contract/receipt.ts';

const word = (description: string): TOptional<TString> =>
  Type.Optional(Type.String({ minLength: 1, description }));
const flag = (description: string): TOptional<TBoolean> =>
  Type.Optional(Type.Boolean({ description }));

export function addGradingTools(server: McpServer): void {
  addTool(server, 'get_receipt', {
    description:
      'Use to learn what an agent with no report really did: the files and commits, lost work, ' +
      'and weakened tests.',
    input: Closed({
      dispatch: word('The id from `returnslip begin`, or the agent id that a hook recorded'),
      base: word('Without a dispatch: the commit that the agent started from. Default: HEAD'),
      checks: flag("Also run the project's checks"),
      message: Type.Optional(
        Type.String({ description: "The agent's last message, whose statements are checked" }),
      ),
      transcript: word("The path of the agent's .jsonl transcript"),
    }),
    output: Receipt,
    annotations: { destructiveHint: false },
    run(options, { signal, progress }) {
      refusePipe(options.transcript);
      return receipt({
        ...options,
        signal,
        onCheck: ({ name }) => progress(safeLine(`running ${name}`)),
      });
    },
  });
  addTool(server, 'check_return', {
    description:
      "Use before you rely on a subagent's fenced YAML report. Grades its claims against the " +
      "disk and the project's checks. `status` is usable or unusable, and `next` says what to do.",
    input: Closed({
      text: Type.String({ description: "The agent's whole final message, unchanged" }),
      dispatch: word('The id from `returnslip begin`, or the agent id that a hook recorded'),
      base: word('Without a dispatch: the commit that the agent started from'),
      transcript: word("The path of the agent's .jsonl transcript"),
      fresh: flag('Run the checks in a throwaway checkout'),
      lenient: flag('Make faults of structure warnings'),
    }),
    output: Grade,
    // The tool runs the project's checks and stores the grade, so it is not read-only.
    annotations: { destructiveHint: false },
    run({ text, ...options }, { signal, progress }) {
      refusePipe(options.transcript);
      return check(text, {
        ...options,
        signal,
        onCheck: ({ name }) => progress(safeLine(`running ${name}`)),
      });
    },
  });
}

/** The command line may name one of its own pipes. Here those carry the protocol. */
function refusePipe(transcript = ''): void {
  if (/^\/(?:dev|proc)\/(?!shm\/)/.test(transcript)) {
    throw new ReturnslipError('input', 'the transcript is no regular file. Name a file.');
  }
}
