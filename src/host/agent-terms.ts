import type { Terms } from '../contract/dispatch.ts';
import { findSkill, listOf, type Definition, type Home } from './definitions.ts';
import { owedTokens } from './token.ts';

export interface AgentTerms {
  agent: NonNullable<Terms['agent']>;
  preloadsContract: boolean;
}

/** What an agent's definition commits it to. */
export function termsOfAgent(definition: Definition, homes: Home[]): AgentTerms {
  const { name, fields, home } = definition;
  const skills = listOf(fields.skills).flatMap((reference) => findSkill(reference, homes) ?? []);
  return {
    agent: {
      name: home.plugin ? `${home.plugin}:${name}` : name,
      tokens: owedTokens(skills),
      extensions: listOf(fields['return-extensions']),
    },
    preloadsContract: skills.some(({ isContract }) => isContract),
  };
}
