// Every host. A key is the value of `--host`, and the name that a dispatch's record keeps.
import { ReturnslipError } from '../contract/errors.ts';
import type { HostName } from '../contract/host-traces.ts';
import type { Host } from '../contract/host.ts';
import { claude } from './claude/host.ts';
import { codex } from './codex/host.ts';

const HOSTS = {
  claude,
  codex,
} satisfies Record<HostName, Host>;

export type NamedHost = Host & { name: HostName };

export const hosts = Object.entries(HOSTS).map(([name, host]) => ({ ...host, name }) as NamedHost);

/** The plugin's hooks pass no `--host`, and the first release's records name none. */
export const defaultHost = hostNamed('claude');

export function findHost(name: string): NamedHost | undefined {
  return hosts.find((host) => host.name === name);
}

export function hostNamed(name: string): NamedHost {
  const host = findHost(name);
  if (host) return host;
  const known = Object.keys(HOSTS).join(' or ');
  throw new ReturnslipError('usage', `${JSON.stringify(name)} is no host. Give ${known}.`);
}
