// Reads the project's config, and refuses what its schema alone cannot.
import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Check, Config } from '../contract/config.ts';
import { ReturnslipError } from '../contract/errors.ts';
import { CONFIG_PATH, CONFIG_PATHS } from '../contract/fence.ts';
import { isConfig } from '../contract/settings-validators.ts';
import { hasQuotedFiles, takesFiles } from '../contract/placeholder.ts';
import { readTextFile } from '../text/read-text.ts';
import { parseDocument, refuseStrayGlobs, typedAs } from './document.ts';

export function parseConfig(text: string, name = CONFIG_PATH): Config {
  const source = { code: 'config', name } as const;
  const config = typedAs(parseDocument(text, source), isConfig, source);
  const checks = Object.entries(config.checks ?? {}).map(([key, given]): [string, Check] => [
    key,
    typeof given === 'string' ? { run: given } : given,
  ]);
  const ofChecks = checks.flatMap(([, { paths, tests, cwd = '.' }]) => [paths, tests, [cwd]]);
  refuseStrayGlobs([config.forbid, config.generated, config.fresh?.carry, ...ofChecks], source);
  for (const [key, check] of checks) {
    const problem = faultOfCheck(check);
    if (problem) throw new ReturnslipError('config', `${name}: the check ${key} ${problem}.`);
  }
  return config;
}

function faultOfCheck(check: Check): string | undefined {
  const { run, subset, cwd = '.', coverage, min_coverage } = check;
  if (min_coverage !== undefined && !coverage) {
    return 'has min_coverage, and needs coverage to name the report that it writes';
  }
  if (min_coverage && min_coverage < 1) {
    return 'has a min_coverage below 1. Give a percentage, such as 80';
  }
  // Such a `cwd` would also lead out of a fresh checkout.
  if (leadsOutside('.', cwd)) return 'has its cwd outside the worktree. Give a path from the root';
  if (coverage && leadsOutside(cwd, coverage)) {
    return 'has its coverage outside the worktree. Give a path from its cwd';
  }
  if ([run, subset ?? ''].some(hasQuotedFiles)) {
    return 'has {files} inside quotes. Move it out of them';
  }
  const lacksFiles = subset !== undefined && !takesFiles(subset);
  return lacksFiles ? 'needs {files} in its subset, as in pytest {files}' : undefined;
}

/** Both separators count on every system, as a config is shared. */
function leadsOutside(folder: string, name: string): boolean {
  if (/^(?:~|\w:)?[/\\]/.test(name)) return true;
  // `a:b` is a place on another drive for Windows alone. Elsewhere it is a folder's name.
  return path.parse(name).root !== '' || path.win32.join(folder, name).split('\\')[0] === '..';
}

/** The config of a checkout, or an empty one if it has none. */
export function loadConfig(checkout: string): Config {
  const [name] = configFilesIn(checkout);
  return name ? parseConfig(readTextFile(path.join(checkout, name), 'the config'), name) : {};
}

/** The config files that exist, by their paths from the root. Only the first is read. */
export function configFilesIn(checkout: string): string[] {
  return CONFIG_PATHS.filter((name) => existsSync(path.join(checkout, name)));
}
