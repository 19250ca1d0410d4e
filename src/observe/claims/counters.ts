import path from 'node:path';
import type { Config, Counter } from '../../contract/config.ts';
import { messageOf } from '../../contract/errors.ts';
import { matcher } from '../../contract/fence.ts';
import { LIMITS } from '../../contract/limits.ts';
import { git, records } from '../../git/run.ts';
import { lookAt } from '../../system/files.ts';
import type { ProcessControl } from '../../system/process.ts';
import { runShell } from '../../system/shell.ts';

/** The numbers that a report may give for a count, or why it could not be counted. */
export type CounterResult = { readings: number[] } | { problem: string };

/** Evaluates the configured counters that the report uses. */
export async function lookUpCounters(
  root: string,
  names: string[],
  { counters = {} }: Config,
  { signal }: ProcessControl,
): Promise<Map<string, CounterResult>> {
  const results = new Map<string, CounterResult>();
  for (const name of names.filter((each) => Object.hasOwn(counters, each))) {
    const { glob, run = '' }: Counter = counters[name]!;
    const counting = glob ? countFiles(root, glob) : countByCommand(root, run, signal);
    results.set(name, await counting.catch((error: unknown) => ({ problem: messageOf(error) })));
  }
  return results;
}

async function countFiles(root: string, glob: string): Promise<CounterResult> {
  const matches = matcher([glob]);
  // Ignored files count only below a folder that the glob names, or all of node_modules is read.
  const folder = /^[^*?[{!]*\//.exec(glob)?.[0];
  const scope = folder ? ['--', folder] : ['--exclude-standard'];
  const listing = await git(root, ['ls-files', '-z', '--cached', '--others', ...scope]);
  const present = [...new Set(records(listing, '\0'))].filter(
    (file) => matches(file) && lookAt(path.join(root, file)),
  );
  return { readings: [present.length] };
}

async function countByCommand(
  cwd: string,
  command: string,
  signal?: AbortSignal,
): Promise<CounterResult> {
  let last = '';
  const onLine = (line: string, stream: string): void => {
    if (stream === 'stdout' && line) last = line.trim();
  };
  const ending = await runShell({ command, cwd, seconds: LIMITS.checkSeconds, signal, onLine });
  if (ending.kind === 'not-started') return { problem: ending.cause };
  // `grep -c` prints 0 and exits 1.
  const finished = ending.kind === 'exited' && (ending.status === 0 || last === '0');
  if (finished && /^\d+$/.test(last)) return { readings: [Number(last)] };
  return { problem: finished ? 'its command printed no whole number' : 'its command failed' };
}
