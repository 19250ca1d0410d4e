import { stripVTControlCharacters } from 'node:util';
import { type ProcessEnding, type ProcessJob, runProcess } from './process.ts';
import { chooseShell, type ShellCommand } from './shell-choice.ts';

export interface ShellJob extends ShellCommand, Omit<ProcessJob, 'command' | 'onOutput'> {
  onLine: (line: string, stream: 'stdout' | 'stderr') => void;
}

const LONGEST_LINE = 2000;

/** Runs a command from the user's config. Unlike `readline`, it holds little of an endless line. */
export async function runShell({ onLine, ...job }: ShellJob): Promise<ProcessEnding> {
  const start = chooseShell(job);
  if ('refusal' in start) return { kind: 'not-started', cause: start.refusal };
  const rest = { stdout: '', stderr: '' };
  const emit = (line: string, stream: keyof typeof rest): void =>
    onLine(stripVTControlCharacters(line.slice(0, LONGEST_LINE)).trimEnd(), stream);
  const ending = await runProcess({
    ...job,
    command: start.command,
    env: { ...job.env, ...start.env },
    onOutput(text, stream) {
      const lines = (rest[stream] + text).split('\n');
      rest[stream] = lines.pop()!.slice(0, LONGEST_LINE);
      for (const line of lines) emit(line, stream);
    },
  });
  for (const stream of ['stdout', 'stderr'] as const) if (rest[stream]) emit(rest[stream], stream);
  return ending;
}
