// Which agents are held to the contract, and on what terms.
import path from 'node:path';
import type { Config } from '../contract/config.ts';
import type { Terms } from '../contract/dispatch.ts';
import { ReturnslipError } from '../contract/errors.ts';
import { mainCheckout, type Repository } from '../git/repository.ts';
import { termsOfAgent } from '../host/agent-terms.ts';
import { findAgent, knownHomes } from '../host/definitions.ts';
import { PLUGIN_ROOT } from '../host/plugin-root.ts';
import { findBrief, settleBrief } from '../settings/brief.ts';
import { loadConfig } from '../settings/config.ts';
import { splitFrontMatter } from '../text/front-matter.ts';
import { readTextFile } from '../text/read-text.ts';

export interface Holding {
  terms: Terms;
  preloadsContract: boolean;
}

export interface AgentCall {
  type: string;
  prompt: string;
  /** Set where a transcript has shown the contract preloaded. */
  preloaded?: boolean;
}

/** Nothing for an agent that is not held. Throws for a malformed brief. */
export function holdingOf(
  call: AgentCall,
  cwd: string,
  repository?: Repository,
): Holding | undefined {
  const project = repository ? mainCheckout(repository) : cwd;
  const brief = findBrief(call.prompt);
  const config = readableConfig(project);

  const homes = knownHomes(process.env.CLAUDE_PROJECT_DIR ?? project);
  const definition = findAgent(call.type, homes);
  const defined = definition && termsOfAgent(definition, homes);
  const preloadsContract = call.preloaded === true || defined?.preloadsContract === true;
  if (!brief && !preloadsContract && !config?.agents?.includes(call.type)) return undefined;
  const settled = settleBrief({ role: defined?.role, ...brief }, repository?.root ?? cwd, config);
  return { terms: { version: 1, brief: settled, agent: defined?.agent }, preloadsContract };
}

/** A broken config is reported with the verdict that it prevents, and stops nothing before. */
export function readableConfig(checkout: string): Config | null {
  try {
    return loadConfig(checkout);
  } catch (error) {
    if (error instanceof ReturnslipError) return null;
    throw error;
  }
}

/** The contract for an agent that does not preload it, and so owes no token. */
export function withContract(prompt: string): string {
  const { body } = splitFrontMatter(
    readTextFile(path.join(PLUGIN_ROOT, 'skills', 'report', 'SKILL.md'), 'the skill'),
  );
  const contract = body.replace(/^## Preload\n[^]*/m, '').replace(/^preload(?:_token)?:.*\n/gm, '');
  return `${prompt}\n\n${contract.trim()}\n`;
}
