import type { McpServer } from '@modelcontextprotocol/server';
import { type TBoolean, type TOptional, type TString, Type } from 'typebox';
import { check } from '../api/check.ts';
import { receipt } from '../api/receipt.ts';
import type { RunControl } from '../checks/run.ts';
import { ReturnslipError } from '../contract/errors.ts';
import { Grade } from '../contract/grade.ts';
import { Receipt } from '../contract/receipt.ts';
import { Closed } from '../contract/shapes.ts';
import { safeLine } from '../text/safe-text.ts';
import { addTool, type Call } from './tool.ts';

const optionalText = (description: string): TOptional<TString> =>
  Type.Optional(Type.String({ minLength: 1, description }));
const optionalFlag = (description: string): TOptional<TBoolean> =>
  Type.Optional(Type.Boolean({ description }));

const dispatch = optionalText(
  'The id from `returnslip begin`, or the agent id that a hook recorded',
);
const transcript = optionalText("The path of the agent's .jsonl transcript");

export function addGradingTools(server: McpServer): void {
  addTool(server, 'get_receipt', {
    description:
      'Use to learn what an agent with no report really did: the files and commits, lost work, ' +
      'and weakened tests.',
    input: Closed({
      dispatch,
      base: optionalText(
        'Without a dispatch: the commit that the agent started from. Default: HEAD',
      ),
      checks: optionalFlag("Also run the project's checks"),
      message: Type.Optional(
        Type.String({ description: "The agent's last message, whose statements are checked" }),
      ),
      transcript,
    }),
    output: Receipt,
    annotations: { destructiveHint: false },
    run(options, call) {
      refusePipe(options.transcript);
      return receipt({ ...options, ...controlOf(call) });
    },
  });
  addTool(server, 'check_return', {
    description:
      "Use before you rely on a subagent's fenced YAML report. Grades its claims against the " +
      "disk and the project's checks. `status` is usable or unusable, and `next` says what to do.",
    input: Closed({
      text: Type.String({ description: "The agent's whole final message, unchanged" }),
      dispatch,
      base: optionalText('Without a dispatch: the commit that the agent started from'),
      transcript,
      fresh: optionalFlag('Run the checks in a throwaway checkout'),
      lenient: optionalFlag('Make faults of structure warnings'),
    }),
    output: Grade,
    // The tool runs the project's checks and stores the grade, so it is not read-only.
    annotations: { destructiveHint: false },
    run({ text, ...options }, call) {
      refusePipe(options.transcript);
      return check(text, { ...options, ...controlOf(call) });
    },
  });
}

function controlOf({ signal, progress }: Call): RunControl {
  return { signal, onCheck: ({ name }) => progress(safeLine(`running ${name}`)) };
}

/** Reading `/dev/stdin` or `/proc/self/fd/0` would swallow the client's messages. */
function refusePipe(file = ''): void {
  if (/^\/(?:dev|proc)\/(?!shm\/)/.test(file)) {
    throw new ReturnslipError('input', 'the transcript is no regular file. Name a file.');
  }
}
