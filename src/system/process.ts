// Runs a program, and leaves nothing of it behind.
import { type ChildProcessWithoutNullStreams, spawn, spawnSync } from 'node:child_process';
import crossSpawn from 'cross-spawn';
import { childEnvironment } from './environment.ts';
import { onceWatched, startWatchdog, type Watchdog } from './watchdog.ts';

export interface ProcessControl {
  /** Aborting ends a running check, with every process that it started. */
  signal?: AbortSignal;
  /** @internal */
  onSpawn?: (pid: number) => void;
}

export interface ProcessJob extends ProcessControl {
  /** Text is for /bin/sh, or cmd.exe on Windows. A list is a program and its arguments. */
  command: string | string[];
  cwd: string;
  seconds: number;
  input?: string;
  env?: NodeJS.ProcessEnv;
  onOutput: (text: string, stream: 'stdout' | 'stderr') => void;
}

export type ProcessEnding =
  | { kind: 'exited'; status: number }
  | { kind: 'signalled'; signal: string }
  | { kind: 'timed-out' }
  | { kind: 'not-started'; cause: string };

const GRACE_MS = 2000;
const SHELL = '/bin/sh';
const IS_WINDOWS = process.platform === 'win32';

export async function runProcess(job: ProcessJob): Promise<ProcessEnding> {
  const { cwd, signal } = job;
  signal?.throwIfAborted();
  const env = { ...childEnvironment(), ...job.env };
  // Inherited from a test runner, this makes `node --test` run nothing and exit 0.
  delete env.NODE_TEST_CONTEXT;
  const { child, watchdog } = start(job, env);
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text: string) => job.onOutput(text, name));
  }

  let groups = child.pid === undefined ? [] : [child.pid];
  let timedOut = false;
  let lastResort: NodeJS.Timeout | undefined;
  const stop = (): void => {
    killGroups(groups, 'SIGTERM');
    lastResort ??= setTimeout(() => {
      killGroups(groups, 'SIGKILL');
      // A process that left the group may still hold the pipes.
      child.stdout.destroy();
      child.stderr.destroy();
    }, GRACE_MS);
  };
  const interrupt = (): void => {
    groups = groups.flatMap(groupsUnder);
    stop();
  };
  const deadline = setTimeout(() => {
    timedOut = true;
    interrupt();
  }, job.seconds * 1000);
  signal?.addEventListener('abort', interrupt);
  child.on('exit', () => {
    clearTimeout(deadline);
    // Windows has no groups, and may give the pid to another process at once.
    if (IS_WINDOWS) groups = [];
    stop();
  });

  const ending = await new Promise<ProcessEnding>((resolve) => {
    child.on('error', ({ code }: NodeJS.ErrnoException) =>
      resolve({ kind: 'not-started', cause: `${code} in ${cwd}` }),
    );
    child.on('close', (status, killer) => {
      if (timedOut) resolve({ kind: 'timed-out' });
      else if (status === null) resolve({ kind: 'signalled', signal: String(killer) });
      else resolve({ kind: 'exited', status });
    });
  });
  killGroups(groups, 'SIGKILL');
  watchdog?.callOff();
  clearTimeout(deadline);
  clearTimeout(lastResort);
  signal?.removeEventListener('abort', interrupt);
  signal?.throwIfAborted();
  return ending;
}

function start(
  { command, cwd, input = '', onSpawn }: ProcessJob,
  env: NodeJS.ProcessEnv,
): { child: ChildProcessWithoutNullStreams; watchdog?: Watchdog } {
  const words = typeof command === 'string' ? [SHELL, '-c', command] : command;
  // Any other program is started directly, so that a missing one is told from one that fails.
  const isHeldBack = !IS_WINDOWS && words[0] === SHELL;
  const [program = '', ...args] = isHeldBack ? onceWatched(words) : words;
  // A process group of its own, so that grandchildren can be ended with it.
  const options = { cwd, env, detached: !IS_WINDOWS, windowsHide: true };
  const watchdog = startWatchdog();
  try {
    // On Windows a program that npm installed is a `.cmd` file, which Node cannot start by itself.
    const child =
      IS_WINDOWS && typeof command === 'string'
        ? spawn(command, { ...options, shell: true })
        : (crossSpawn(program, args, options) as ChildProcessWithoutNullStreams);
    if (child.pid !== undefined) {
      watchdog?.watch(child.pid);
      onSpawn?.(child.pid);
    }
    child.stdin.on('error', () => {}).end(isHeldBack ? `\n${input}` : input);
    return { child, watchdog };
  } catch (error) {
    watchdog?.callOff();
    throw error;
  }
}

/** For a process that leads its own group. */
export function killTree(pid: number, signal: NodeJS.Signals): void {
  killGroups(groupsUnder(pid), signal);
}

/** A leader's group, and those that its descendants have made for themselves. */
function groupsUnder(leader: number): number[] {
  const processes = IS_WINDOWS ? [] : listProcesses();
  const family = new Set([leader]);
  for (const { pid, group } of processes) if (group === leader) family.add(pid);
  // A set's loop also visits the members that are added on the way.
  for (const member of family) {
    for (const { pid, parent } of processes) if (parent === member) family.add(pid);
  }
  const leaders = processes.filter(({ pid, group }) => pid === group && family.has(pid));
  return [...new Set([leader, ...leaders.map(({ pid }) => pid)])];
}

/** Empty where `ps` is missing, or a sandbox refuses it. */
function listProcesses(): { pid: number; parent: number; group: number }[] {
  const { stdout } = spawnSync('ps', ['-A', '-o', 'pid=,ppid=,pgid='], { encoding: 'utf8' });
  return [...(stdout ?? '').matchAll(/(\d+) +(\d+) +(\d+)/g)].map(([, pid, parent, group]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
  }));
}

function killGroups(leaders: number[], signal: NodeJS.Signals): void {
  for (const pid of leaders) {
    try {
      if (IS_WINDOWS) {
        spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
      } else process.kill(-pid, signal);
    } catch {
      // The group is gone already.
    }
  }
}
