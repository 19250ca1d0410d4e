// A pid alone is no proof of life, as pids are reused. A pid with its start time is. But only proof
// counts as death: a sandbox may hide a living process, whose job and files must be left alone.
import { spawnSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { uptime } from 'node:os';
import { errnoOf } from '../contract/errors.ts';
import { DAY_MS } from '../contract/limits.ts';

export interface ProcessIdentity {
  pid: number;
  /** Missing where the system would not tell. */
  started?: string;
  /** Missing in what the first releases stored. */
  namespace?: string;
  seenAt: number;
}

/** The ways to ask a system about a process. Each throws if it is refused. */
export interface ProcessProbes {
  platform: NodeJS.Platform;
  procStat: (pid: number) => string;
  ps: (pid: number) => string;
  signal: (pid: number) => void;
}

const THIS_SYSTEM: ProcessProbes = {
  platform: process.platform,
  procStat: (pid) => readFileSync(`/proc/${pid}/stat`, 'utf8'),
  ps(pid) {
    const env = { PATH: process.env.PATH, LC_ALL: 'C', TZ: 'UTC' };
    const args = ['-o', 'stat=,lstart=', '-p', String(pid)];
    const { stdout, error } = spawnSync('ps', args, { encoding: 'utf8', env });
    if (error) throw error;
    return stdout;
  },
  signal: (pid) => void process.kill(pid, 0),
};

/** A process that may outlive this time identifies itself again and again. */
export const TRUSTED_UNSEEN_MS = 300_000;

export function identify(pid: number, probes = THIS_SYSTEM): ProcessIdentity {
  const started = lookFor(pid, probes)?.started;
  return { pid, started, namespace: pidNamespace(), seenAt: Date.now() };
}

export function isAlive(identity: ProcessIdentity, probes = THIS_SYSTEM): boolean {
  const { pid, started, seenAt } = identity;
  if (isInOtherNamespace(identity)) return Date.now() - seenAt < TRUSTED_UNSEEN_MS;
  const now = lookFor(pid, probes);
  return now !== undefined && (!started || !now.started || now.started === started);
}

/**
 * Whether the process group of this id is still the one that the process led. An id is not reused
 * while its group has members, but that proves nothing across a reboot.
 */
export function mayLeadGroup(leader: ProcessIdentity, probes = THIS_SYSTEM): boolean {
  // Windows gives no start time, so a reused pid looks like the first process that had it.
  if (probes.platform === 'win32' || isInOtherNamespace(leader)) return false;
  const now = lookFor(leader.pid, probes);
  if (now) return now.started !== undefined && now.started === leader.started;
  return Date.now() - leader.seenAt < Math.min((unlessRefused(uptime) ?? 0) * 1000, DAY_MS);
}

/** Containers and sandboxes may share a folder, and a pid means nothing across them. */
export function pidNamespace(): string {
  return String(unlessRefused(() => statSync('/proc/self/ns/pid').ino) ?? 0);
}

function isInOtherNamespace({ namespace }: ProcessIdentity): boolean {
  return namespace !== undefined && namespace !== pidNamespace();
}

/** False for a process that cannot be looked at. */
export function hasEnded(pid: number, namespace?: string, probes = THIS_SYSTEM): boolean {
  return namespace === pidNamespace() && !lookFor(pid, probes);
}

/** Nothing for a process that has ended, even if its parent has not collected it yet. */
function lookFor(pid: number, probes: ProcessProbes): { started?: string } | undefined {
  // A signal to 0 or less asks about a group.
  if (!Number.isInteger(pid) || pid <= 0 || pid >= 2 ** 31) return undefined;
  const [state, started] = unlessRefused(() => stateAndStart(pid, probes)) ?? [];
  if (state) return state.startsWith('Z') ? undefined : { started };
  try {
    probes.signal(pid);
    return {};
  } catch (error) {
    return errnoOf(error) === 'ESRCH' ? undefined : {};
  }
}

function stateAndStart(pid: number, probes: ProcessProbes): (string | undefined)[] {
  // Windows has no quick way to ask for a start time.
  if (probes.platform === 'win32') return [];
  if (probes.platform !== 'linux') return /^\s*(\S+)\s+(.+)/.exec(probes.ps(pid))?.slice(1) ?? [];
  const stat = probes.procStat(pid);
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return [fields[0], fields[19]];
}

function unlessRefused<Answer>(ask: () => Answer): Answer | undefined {
  try {
    return ask();
  } catch {
    return undefined;
  }
}
