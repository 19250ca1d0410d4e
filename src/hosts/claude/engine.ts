// The user's own `claude`, in print mode.
import { appendFileSync } from 'node:fs';
import path from 'node:path';
import type { Engine, EngineRequest } from '../../contract/engine.ts';
import { hasPowerShell } from '../../system/executables.ts';
import { parseJsonObject } from '../../text/json.ts';
import { TAIL_CHARACTERS, inputForSession, launch } from '../launch.ts';

interface ResultMessage {
  type?: string;
  subtype?: string;
  is_error?: boolean;
  result?: string;
  session_id?: string;
}

const READING_TOOLS = ['Read', 'Grep', 'Glob'];
const COMMANDS = [
  ...['git status *', 'git diff *', 'git log *', 'git show *'],
  ...['returnslip run-checks', 'returnslip run-checks *'],
];
const EDITING_TOOLS = ['Edit', 'Write', 'NotebookEdit'];

export const claudeEngine: Engine = {
  async run(request) {
    const { recordFile } = request;
    const input = inputForSession(request);
    let tail = '';
    const { failure, output } = await launch(request, commandFor(request), input, (text) => {
      appendFileSync(recordFile, text);
      tail = (tail + text).slice(-TAIL_CHARACTERS);
    });
    if (failure && failure.kind !== 'failed') return { ...failure, output };

    const result = tail
      .split('\n')
      .map((line) => parseJsonObject<ResultMessage>(line) ?? {})
      .findLast(({ type }) => type === 'result');
    const session = result?.session_id;
    const record = session ? { session, file: recordFile } : undefined;
    if (result?.subtype === 'error_max_turns') {
      return { kind: 'answered', text: '', cutOff: 'turn-limit', record };
    }
    // `success` can still carry `is_error`, as after an API error.
    if (!failure && result?.subtype === 'success' && !result.is_error) {
      return { kind: 'answered', text: result.result ?? '', record };
    }
    return {
      kind: 'failed',
      cause: failure?.cause ?? 'it gave no result',
      output: [output, result?.result].filter(Boolean).join('\n'),
    };
  },
};

export function shellRules(checks: readonly string[], platform: NodeJS.Platform): string[] {
  // A rule is written `Bash(COMMAND)`, so its command cannot hold a parenthesis.
  const commands = [...COMMANDS, ...checks.filter((command) => !/[()]/.test(command))];
  const shells = hasPowerShell(platform) ? ['Bash', 'PowerShell'] : ['Bash'];
  return shells.flatMap((shell) => commands.map((command) => `${shell}(${command})`));
}

function commandFor({ role, model, mend, recordFile, tools, checks }: EngineRequest): string[] {
  const allowed = tools ?? [
    ...READING_TOOLS,
    ...shellRules(checks, process.platform),
    ...(role === 'worker' ? EDITING_TOOLS : []),
  ];
  const session = mend?.answer.record?.session;
  const readOnly = ['--add-dir', path.dirname(recordFile), '--disallowedTools', ...EDITING_TOOLS];
  return [
    ...['claude', '-p', '--output-format', 'stream-json', '--verbose'],
    ...(model ? [`--model=${model}`] : []),
    ...(session ? [`--resume=${session}`] : []),
    ...['--permission-mode', role === 'worker' && !tools ? 'acceptEdits' : 'dontAsk'],
    ...(role === 'reviewer' ? readOnly : []),
    ...(allowed.length ? ['--allowedTools', ...allowed] : []),
  ];
}
