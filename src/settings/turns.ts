// What the config means for the main agent's turns. bin/idle.cjs knows the plainest ways to say no.
import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Config } from '../contract/config.ts';
import { CONFIG_PATHS } from '../contract/fence.ts';

/** Nothing if it turns them off. Throws for a broken one, which may have been meant to. */
export async function configForTurns(checkout: string): Promise<Config | undefined> {
  // Most projects have none, and so need neither the parser nor the validators.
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
