// Commands that compare a lockfile with the manifests, with no network and no write to the project.
import type { Part } from '../part.ts';
import { lockfileCheck, type ProposedCheck } from '../proposer.ts';
import { type Manager, managerOf, MANAGERS, workspaceGlobs } from './manifest.ts';

const SCRATCH = `scratch=$(mktemp -d) && trap 'rm -rf "$scratch"' EXIT`;

export function lockfileChecks(part: Part): ProposedCheck[] {
  const manager = managerOf(part);
  const lockfile = MANAGERS[manager].lockfiles.find((file) => part.has(file));
  if (!lockfile || part.ignores(lockfile)) return [];
  const run = commandFor(manager, part);
  const manifests = workspaceGlobs(part).length ? '**/package.json' : 'package.json';
  const settings = manager === 'pnpm' ? ['pnpm-workspace.yaml'] : [];
  return [lockfileCheck(manager, run, [manifests, lockfile, ...settings])];
}

function commandFor(manager: Manager, part: Part): string {
  // Older versions of npm empty node_modules in `npm ci --dry-run`.
  if (manager === 'npm') return 'npm ls --package-lock-only --offline';
  if (manager === 'bun') {
    return 'bun install --frozen-lockfile --dry-run --ignore-scripts --offline';
  }
  // pnpm writes even a frozen lockfile again.
  if (manager === 'pnpm') {
    const check = 'install --frozen-lockfile --lockfile-only --ignore-scripts --offline';
    return inCopyOf(['*pnpm*', '*.npmrc'], `pnpm --dir "$scratch" ${check}`);
  }
  // With a cache, Yarn 1 would find there what the lockfile lacks.
  if (!part.text('yarn.lock').includes('\n__metadata:')) {
    return `${SCRATCH} && yarn list --frozen-lockfile --offline --depth=0 --cache-folder "$scratch"`;
  }
  const update = 'YARN_ENABLE_NETWORK=0 yarn --cwd "$scratch" install --mode=update-lockfile';
  const files = ['yarn.lock', '.yarnrc.yml', '.yarn/releases', '.yarn/plugins'];
  return inCopyOf(files, `${update} && diff yarn.lock "$scratch/yarn.lock"`);
}

/** Runs a command once `$scratch` has copies of the manifests, and of the files that the globs match. */
function inCopyOf(files: string[], command: string): string {
  const globs = ['*package.json', '*.patch', '*.tgz', ...files]
    .map((glob) => `'${glob}'`)
    .join(' ');
  const copy = 'tar -cf - --null -T - | tar -xf - -C "$scratch"';
  return `${SCRATCH} && git ls-files -coz --exclude-standard ${globs} | ${copy} && ${command}`;
}
