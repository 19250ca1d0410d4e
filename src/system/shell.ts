import { stripVTControlCharacters } from 'node:util';
import { withFilesAs } from '../contract/placeholder.ts';
import { type ProcessEnding, type ProcessJob, runProcess } from './process.ts';

export interface ShellJob extends Omit<ProcessJob, 'onOutput'> {
  command: string;
  /** The paths that `{files}` in the command stands for. The shell never reads them as code. */
  files?: string[];
  onLine: (line: string, stream: 'stdout' | 'stderr') => void;
}

const LONGEST_LINE = 2000;

/** Runs a command from the user's config. Unlike `readline`, it holds little of an endless line. */
export async function runShell({ onLine, files, ...job }: ShellJob): Promise<ProcessEnding> {
  const rest = { stdout: '', stderr: '' };
  const emit = (line: string, stream: keyof typeof rest): void =>
    onLine(stripVTControlCharacters(line.slice(0, LONGEST_LINE)).trimEnd(), stream);
  const ending = await runProcess({
    ...job,
    ...(files && passing(files, job)),
    onOutput(text, stream) {
      const lines = (rest[stream] + text).split('\n');
      rest[stream] = lines.pop()!.slice(0, LONGEST_LINE);
      for (const line of lines) emit(line, stream);
    },
  });
  for (const stream of ['stdout', 'stderr'] as const) if (rest[stream]) emit(rest[stream], stream);
  return ending;
}

function passing(
  files: string[],
  { command, env }: Pick<ShellJob, 'command' | 'env'>,
): Pick<ProcessJob, 'command' | 'env'> {
  if (process.platform !== 'win32') {
    return { command: ['/bin/sh', '-c', withFilesAs(command, '"$@"'), 'sh', ...files], env };
  }
  // cmd.exe has no arguments to hand on, but expands a variable only once.
  const variables = files.map((file, at) => [`RETURNSLIP_FILE_${at}`, file] as const);
  return {
    command: withFilesAs(command, variables.map(([name]) => `"%${name}%"`).join(' ')),
    env: { ...env, ...Object.fromEntries(variables) },
  };
}
