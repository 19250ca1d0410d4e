// Times commands in turns, so that all of them see the same load.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import type { ScratchRepository } from '../scripts/scratch-repository.ts';

export type Step = [program: string, ...args: string[]];

export interface Subject {
  repository: ScratchRepository;
  steps: Step[];
  input?: string;
  /** Comes before each run, and is not timed. */
  prepare?: () => void;
}

export const node = (...args: string[]): Step => [process.execPath, ...args];

/** Gives the milliseconds that it took. */
export function perform({ repository, steps, input, prepare }: Subject, variables = {}): number {
  prepare?.();
  const env = { ...repository.env, ...variables };
  const started = performance.now();
  for (const [program, ...args] of steps) {
    const run = spawnSync(program, args, { cwd: repository.root, env, input, encoding: 'utf8' });
    if (run.status !== 0) throw new Error(`${args.join(' ')} failed:\n${run.stdout}${run.stderr}`);
  }
  return performance.now() - started;
}

/** In milliseconds, one for each subject. */
export function medians(subjects: Subject[], rounds: number): number[] {
  const times = Array.from({ length: rounds }, () => subjects.map((subject) => perform(subject)));
  return subjects.map(
    (_, index) => times.map((round) => round[index]!).sort((a, b) => a - b)[rounds >> 1]!,
  );
}

/** One more run, for the peak memory of its Node process and the number of git processes. */
export function footprint(subject: Subject): { megabytes: number; gitRuns: number } {
  const { repository } = subject;
  const [peak, trace] = [repository.write('../peak', ''), repository.write('../trace', '')];
  const probe = repository.write(
    '../probe.cjs',
    `process.on('exit', () => require('fs').writeFileSync(${JSON.stringify(peak)},
      String(process.resourceUsage().maxRSS)));`,
  );
  const steps = subject.steps.map(([, ...args]) => node('--require', probe, ...args));
  perform({ ...subject, steps }, { GIT_TRACE: trace });
  return {
    megabytes: Number(readFileSync(peak, 'utf8')) / 1024,
    gitRuns: readFileSync(trace, 'utf8').split('trace: built-in').length - 1,
  };
}

export function printRow(...cells: (string | number)[]): void {
  console.log(`| ${cells.join(' | ')} |`);
}

export function printHeading(...cells: string[]): void {
  console.log();
  printRow(...cells);
  console.log(`|${'---|'.repeat(cells.length)}`);
}
