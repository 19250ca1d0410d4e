// Runs a command from the user's config, and leaves nothing of it behind.
import { spawn, spawnSync } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';
import type { Readable } from 'node:stream';
import { childEnvironment } from '../git/run.ts';

export interface ShellJob {
  command: string;
  cwd: string;
  seconds: number;
  signal?: AbortSignal;
  onLine: (line: string, stream: 'stdout' | 'stderr') => void;
}

export type ShellEnding =
  | { kind: 'exited'; status: number }
  | { kind: 'signalled'; signal: string }
  | { kind: 'timed-out' }
  | { kind: 'not-started'; cause: string };

const GRACE_MS = 2000;
const LONGEST_LINE = 2000;
const IS_WINDOWS = process.platform === 'win32';

export async function runShell({
  command,
  cwd,
  seconds,
  signal,
  onLine,
}: ShellJob): Promise<ShellEnding> {
  signal?.throwIfAborted();
  const env = childEnvironment();
  // Inherited from a test runner, this makes `node --test` run nothing and exit 0.
  delete env.NODE_TEST_CONTEXT;
  // A process group of its own, so that grandchildren can be ended with it.
  const child = spawn(command, {
    cwd,
    env,
    shell: true,
    detached: !IS_WINDOWS,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const flushes = (['stdout', 'stderr'] as const).map((name) =>
    readLines(child[name], (line) => onLine(line, name)),
  );

  let timedOut = false;
  let lastResort: NodeJS.Timeout | undefined;
  const stop = (): void => {
    killGroup(child.pid, 'SIGTERM');
    lastResort ??= setTimeout(() => {
      killGroup(child.pid, 'SIGKILL');
      // A process that left the group may still hold the pipes.
      child.stdout.destroy();
      child.stderr.destroy();
    }, GRACE_MS);
  };
  const deadline = setTimeout(() => {
    timedOut = true;
    stop();
  }, seconds * 1000);
  signal?.addEventListener('abort', stop);
  child.on('exit', () => {
    clearTimeout(deadline);
    stop();
  });

  const ending = await new Promise<ShellEnding>((resolve) => {
    child.on('error', () =>
      resolve({ kind: 'not-started', cause: `no shell could start in ${cwd}` }),
    );
    child.on('close', (status, killer) => {
      if (timedOut) resolve({ kind: 'timed-out' });
      else
        resolve(
          status === null
            ? { kind: 'signalled', signal: String(killer) }
            : { kind: 'exited', status },
        );
    });
  });
  killGroup(child.pid, 'SIGKILL');
  clearTimeout(deadline);
  clearTimeout(lastResort);
  signal?.removeEventListener('abort', stop);
  for (const flush of flushes) flush();
  signal?.throwIfAborted();
  return ending;
}

function killGroup(pid: number | undefined, signal: NodeJS.Signals): void {
  if (pid === undefined) return;
  try {
    if (IS_WINDOWS) spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']);
    else process.kill(-pid, signal);
  } catch {
    // The group is gone already.
  }
}

/** Unlike `readline`, this holds a bounded amount of a line that never ends. */
function readLines(stream: Readable, onLine: (line: string) => void): () => void {
  let rest = '';
  const emit = (line: string): void =>
    onLine(stripVTControlCharacters(line.slice(0, LONGEST_LINE)).trimEnd());
  stream.setEncoding('utf8').on('data', (chunk: string) => {
    const lines = (rest + chunk).split('\n');
    rest = lines.pop()!.slice(0, LONGEST_LINE);
    lines.forEach(emit);
  });
  return () => {
    if (rest) emit(rest);
  };
}
