// Reads the terms from an agent's definition file.
import type { AgentTerms } from '../../contract/agent.ts';
import { ReturnslipError } from '../../contract/errors.ts';
import { owedTokens } from '../../contract/token.ts';
import {
  findAgent,
  findSkill,
  knownHomes,
  listOf,
  readAgent,
  type Definition,
  type Home,
} from './definitions.ts';

export function termsOfType(type: string, project: string): AgentTerms | undefined {
  const homes = knownHomes(project);
  const definition = findAgent(type, homes);
  if (definition) return termsOf(definition, homes);
  if (!type.includes(':')) return undefined;
  // A plugin that is loaded from a folder is listed nowhere, so its agent's extensions are unknown.
  return { agent: { name: type, tokens: [], extensions: ['*'] }, preloadsContract: false };
}

export function termsOfFile(file: string, project: string): AgentTerms {
  const definition = readAgent(file);
  if (definition.problem) {
    const problem = `the front matter of ${file} is not valid YAML: ${definition.problem}.`;
    throw new ReturnslipError('input', problem);
  }
  return termsOf(definition, knownHomes(project, definition.home));
}

function termsOf({ name, fields, home }: Definition, homes: Home[]): AgentTerms {
  const skills = listOf(fields.skills).flatMap((reference) => findSkill(reference, homes) ?? []);
  return {
    agent: {
      name: home.plugin ? `${home.plugin}:${name}` : name,
      tokens: owedTokens(skills),
      extensions: listOf(fields['return-extensions']),
    },
    role: (['discovery', 'verifier'] as const).find((role) => role === fields['return-role']),
    preloadsContract: skills.some(({ isContract }) => isContract),
  };
}
