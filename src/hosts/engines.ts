import type { Config } from '../contract/config.ts';
import type { Engine } from '../contract/engine.ts';
import { commandEngine } from './command-engine.ts';
import { defaultHost, hostNamed } from './registry.ts';

export async function engineOf(config: Config): Promise<Engine> {
  const engine = config.jobs?.engine ?? defaultHost.name;
  if (typeof engine !== 'string') return commandEngine(engine.command);
  return hostNamed(engine).engine();
}
