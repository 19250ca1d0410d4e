// A stored pass holds only for the same check in the same environment. The key is a digest of both.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { HOST_VARIABLE_PREFIXES, PLUGIN_MARKS } from '../contract/host-traces.ts';
import { VERSION } from '../contract/version.ts';
import { childEnvironment } from '../system/environment.ts';
import { digest } from '../text/digest.ts';
import type { CheckPlace } from './run.ts';
import type { NamedCheck } from './select.ts';

/**
 * The variables that a shell, a terminal or any agent's host sets anew for each process that it
 * starts.
 */
const PER_PROCESS =
  /^(?:_|PWD|OLDPWD|SHLVL|SHELL|COLUMNS|LINES|PS\d|AI_AGENT|OTEL_\w+|GIT_EDITOR|(?:GIT_|GH_)?PAGER|COREPACK_ENABLE_AUTO_PIN|NoDefaultCurrentDirectoryInExePath)$/;

/** Our clients and jobs set these for returnslip itself, and not for a check. */
const OUR_OWN = /^RETURNSLIP_(?:BIN|CANCEL_ON_EOF|JOB|JOB_FOLDER|ROLE|MODEL)$/;

export function reuseKeyOf(check: NamedCheck, place: CheckPlace): string {
  const variables = Object.entries({ ...childEnvironment(), ...place.env })
    .filter(
      ([name]) =>
        !PER_PROCESS.test(name) &&
        !OUR_OWN.test(name) &&
        !HOST_VARIABLE_PREFIXES.some((prefix) => name.startsWith(prefix)),
    )
    // On Windows a hook gets `Path`, and Git's sh spells the same variable `PATH`.
    .map(([name, value]) =>
      name.toUpperCase() === 'PATH' ? ['PATH', withoutPluginBins(value)] : [name, value],
    );
  return digest(JSON.stringify([VERSION, check, variables.sort()]));
}

/**
 * PATH without the plugins' `bin` folders, which the host adds for an agent's shell but not for a
 * hook.
 */
function withoutPluginBins(searchPath = ''): string {
  const isPluginBin = (folder: string): boolean =>
    path.basename(folder) === 'bin' &&
    PLUGIN_MARKS.some((mark) => existsSync(path.join(folder, '..', mark)));
  const folders = new Set(searchPath.split(path.delimiter));
  return [...folders].filter((folder) => !isPluginBin(folder)).join(path.delimiter);
}
