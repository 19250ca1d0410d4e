// What the config means for the main agent's turns. bin/idle.cjs knows the plainest ways to say no.
import type { Config } from '../contract/config.ts';

export function watchesTurns({ main_agent, receipts }: Config): boolean {
  return main_agent ?? receipts !== 'off';
}

/** Someone who asked only for subagents' checks does not expect a suite after each of their prompts. */
export function depthOfTurn({
  main_agent,
  receipts,
}: Config): 'facts' | 'checks' | 'checks-if-claimed' {
  if (receipts !== 'checks') return 'facts';
  return main_agent ? 'checks' : 'checks-if-claimed';
}
