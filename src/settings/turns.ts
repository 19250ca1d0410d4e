// The config's settings for the main agent's turns. To exit early, bin/idle.cjs also recognises the
// plainest ways to turn them off.
import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Config } from '../contract/config.ts';
import { CONFIG_PATHS } from '../contract/fence.ts';

/** Nothing if the config turns off receipts for turns. A broken config throws, as it may mean to. */
export async function configForTurns(checkout: string): Promise<Config | undefined> {
  // Most projects have no config, and so need neither the parser nor the validators.
  if (!CONFIG_PATHS.some((name) => existsSync(path.join(checkout, name)))) return {};
  const config = (await import('./config.ts')).loadConfig(checkout);
  return (config.main_agent ?? config.receipts !== 'off') ? config : undefined;
}

/** Someone who asked only for subagents' checks does not expect a suite after each of their prompts. */
export function depthOfTurn({
  main_agent,
  receipts,
}: Config): 'facts' | 'checks' | 'checks-if-claimed' {
  if (receipts !== 'checks') return 'facts';
  return main_agent ? 'checks' : 'checks-if-claimed';
}
