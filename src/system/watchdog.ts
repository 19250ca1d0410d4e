// A process that is killed outright cannot end its children, so another stands by to do that.
import { spawn } from 'node:child_process';
import path from 'node:path';
import { PLUGIN_ROOT } from './plugin-root.ts';

export interface Watchdog {
  /** Has the group that `pid` leads ended if we die. */
  watch(pid: number): void;
  callOff(): void;
}

/** `read` fails when the pipe closes with no line in it, which is when we have died. */
const WATCH = 'read pid && [ "$pid" ] || exit; read line || exec "$@" "$pid"';

/** Call this before starting the child: we may be killed between the two starts. */
export function startWatchdog(): Watchdog | undefined {
  if (process.platform === 'win32') return undefined;
  const reaper = [process.execPath, path.join(PLUGIN_ROOT, 'dist', 'reaper.cjs')];
  const watchdog = spawn('/bin/sh', ['-c', WATCH, 'returnslip-watchdog', ...reaper], {
    cwd: '/',
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  // The work can go on without it.
  watchdog.on('error', () => {}).unref();
  watchdog.stdin.on('error', () => {});
  return {
    watch: (pid) => void watchdog.stdin.write(`${pid}\n`),
    callOff: () => void watchdog.stdin.end('\n'),
  };
}

/** Starts a program once a first line of input says that it is watched, and never if we die first. */
export function onceWatched(command: string[]): string[] {
  return ['/bin/sh', '-c', 'read returnslip_go && exec "$@"', 'sh', ...command];
}
