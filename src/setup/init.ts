import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { uncoveredVariables } from '../checks/checkout/variables.ts';
import { CONFIG_PATH } from '../contract/fence.ts';
import type { ProposedCheck } from '../ecosystems/proposer.ts';
import { mainCheckout, openRepository } from '../git/repository.ts';
import { configFilesIn } from '../settings/config.ts';
import { lookAt } from '../system/files.ts';
import { proposeChecks } from './propose.ts';

export type InitResult =
  { kind: 'written'; file: string; checks: ProposedCheck[] } | { kind: 'exists'; file: string };

/** Writes a config with the checks that the project suggests. Never replaces one. */
export async function init({ cwd = process.cwd() }: { cwd?: string } = {}): Promise<InitResult> {
  const root = mainCheckout(await openRepository(cwd));
  const file = path.join(root, configFilesIn(root)[0] ?? CONFIG_PATH);
  if (lookAt(file)) return { kind: 'exists', file };

  const checks = await proposeChecks(root);
  const lines = [
    '# returnslip runs these checks itself when it grades a return, with no permission prompt.',
    'version: 1',
    'checks:',
    ...(checks.length ? checks.flatMap(linesOf) : ['  # test: ./run-tests']),
    ...freshLines(await uncoveredVariables(await openRepository(root), {})),
  ];
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, `${lines.join('\n')}\n`, { flag: 'wx' });
  return { kind: 'written', file, checks };
}

/** Names only: a value may hold a password. */
function freshLines(variables: string[]): string[] {
  if (!variables.length) return [];
  return [
    '',
    '# These variables may lead to your data, so old code is not run until each is covered below.',
    '# Give it a scratch value under env, or list it under pass_env if it is safe as it is.',
    '# fresh:',
    '#   env:',
    ...variables.map((name) => `#     ${asYaml(name)}: a-scratch-value`),
    '#   pass_env: []',
  ];
}

function linesOf({ name, ...check }: ProposedCheck): string[] {
  const entries = Object.entries(check).filter(([, value]) => value !== undefined);
  if (entries.length === 1) return [`  ${name}: ${asYaml(check.run)}`];
  return [`  ${name}:`, ...entries.map(([key, value]) => `    ${key}: ${asYaml(value)}`)];
}

/** JSON is YAML too. Quotes are left out where they are plainly not needed. */
function asYaml(value: string | string[] | number): string {
  const isPlain = typeof value === 'string' && /^[a-z.][\w ./{}=-]*$/i.test(value);
  return isPlain ? value : JSON.stringify(value);
}
