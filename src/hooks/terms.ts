// Which agents are held to the contract, and on what terms.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Brief } from '../contract/brief.ts';
import type { Config } from '../contract/config.ts';
import type { Terms } from '../contract/dispatch.ts';
import { ReturnslipError } from '../contract/errors.ts';
import { mainCheckout, type Repository } from '../git/repository.ts';
import { findBrief, settleBrief } from '../settings/brief.ts';
import { configFilesIn, loadConfig } from '../settings/config.ts';
import type { Hook } from './handler.ts';

interface Obligation {
  terms: Terms;
  preloadsContract: boolean;
}

interface Candidate {
  type: string;
  prompt: string;
  /** The agent's transcript shows that it preloaded the contract. */
  preloaded?: boolean;
  /** A brief that the parent set with `returnslip brief`, and not in the prompt. */
  brief?: Brief;
}

/** Nothing for an agent that owes no report. Throws for a malformed brief. */
export async function obligationOf(
  call: Candidate,
  { host, cwd, project }: Hook,
  repository?: Repository,
): Promise<Obligation | undefined> {
  const checkout = repository ? mainCheckout(repository) : cwd;
  const brief = call.brief ?? findBrief(call.prompt);
  const config = readableConfig(checkout);

  const defined = await host.termsOfType(call.type, project ?? checkout);
  const preloadsContract = call.preloaded === true || defined?.preloadsContract === true;
  // A config that cannot be read may still name the agent, whose parent must then be told.
  const isNamed = config
    ? config.agents?.includes(call.type)
    : call.type !== '' && textOfConfig(checkout).includes(call.type);
  if (!brief && !preloadsContract && !isNamed) return undefined;
  const settled = settleBrief({ role: defined?.role, ...brief }, repository?.root ?? cwd, config);
  return {
    terms: {
      version: 1,
      brief: settled,
      agent: defined?.agent,
      is_briefed: Boolean(brief),
      by_config_only: !brief && !preloadsContract,
    },
    preloadsContract,
  };
}

/** Null for a broken config. That must not stop the agent, so it is reported only at grading. */
export function readableConfig(checkout: string): Config | null {
  try {
    return loadConfig(checkout);
  } catch (error) {
    if (error instanceof ReturnslipError) return null;
    throw error;
  }
}

function textOfConfig(checkout: string): string {
  return readFileSync(path.join(checkout, configFilesIn(checkout)[0]!), 'utf8');
}
