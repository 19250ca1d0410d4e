import path from 'node:path';
import { ReturnslipError } from '../../contract/errors.ts';
import type { Part, Proposer } from '../proposer.ts';

interface Manifest {
  name?: string;
  scripts?: Record<string, string | undefined>;
  packageManager?: string;
  workspaces?: unknown;
  dependencies?: object;
  devDependencies?: object;
}

/** `bun test` would start bun's own runner, and not the script. */
const MANAGERS = {
  bun: { lockfiles: ['bun.lock', 'bun.lockb'], test: 'bun run test', exec: 'bunx' },
  pnpm: { lockfiles: ['pnpm-lock.yaml'], test: 'pnpm test', exec: 'pnpm exec' },
  yarn: { lockfiles: ['yarn.lock'], test: 'yarn test', exec: 'yarn' },
  npm: { lockfiles: ['package-lock.json'], test: 'npm test', exec: 'npx' },
};
type Manager = keyof typeof MANAGERS;

export const proposer: Proposer = {
  knows: ['npm', 'pnpm', 'yarn', 'bun'],
  manifests: ['package.json'],
  sharedFiles: '*.{json,yaml,lock}',

  checksOf(part, parts) {
    const manager = managerOf(part);
    const workspaces = parts.filter((above) => part.isInside(above) && isWorkspace(above));
    return ['test', 'lint', 'typecheck']
      .filter((name) => scriptOf(part, name) && !workspaces.some((top) => scriptOf(top, name)))
      .map((name) =>
        name === 'test'
          ? { name, run: MANAGERS[manager].test, subset: subsetOf(part, manager) }
          : { name, run: `${manager} run ${name}` },
      );
  },

  needs(part, parts) {
    const { dependencies, devDependencies } = manifestOf(part);
    const names = Object.keys({ ...dependencies, ...devDependencies });
    const needed = parts.filter((other) => names.includes(manifestOf(other).name ?? ''));
    return needed.map(({ folder }) => folder);
  },
};

function manifestOf(part: Part): Manifest {
  try {
    return (JSON.parse(part.text('package.json') || '{}') as Manifest | null) ?? {};
  } catch {
    const file = path.posix.join(part.folder, 'package.json');
    throw new ReturnslipError('input', `${file} is not valid JSON. Mend it, and run init again.`);
  }
}

function scriptOf(part: Part, name: string): string | undefined {
  const script = manifestOf(part).scripts?.[name];
  // A check has to end, and must not rewrite the work.
  const isUnfit = /no test specified| --(?:watch(?:All)?|fix|write)(?: |$)/.test(script ?? '');
  return isUnfit ? undefined : script;
}

function isWorkspace(part: Part): boolean {
  return manifestOf(part).workspaces !== undefined || part.has('pnpm-workspace.yaml');
}

function managerOf(part: Part): Manager {
  const managers = Object.keys(MANAGERS) as Manager[];
  for (const each of part.upwards) {
    const declared = manifestOf(each).packageManager;
    const found =
      managers.find((name) => declared?.startsWith(`${name}@`)) ??
      managers.find((name) => MANAGERS[name].lockfiles.some((file) => each.has(file)));
    if (found) return found;
  }
  return 'npm';
}

/** Only where the script starts with a known runner, so that no build step is left out. */
function subsetOf(part: Part, manager: Manager): string | undefined {
  const [command = ''] = scriptOf(part, 'test')!.split('&&');
  const [, runner, rest = ''] =
    /^(jest|vitest|mocha|(?:node|tsx)(?= (?:.* )?--test\b))(?: run)?((?: [\w=./*@:"'-]+)*) *$/.exec(
      command,
    ) ?? [];
  if (!runner || scriptOf(part, 'pretest')) return undefined;

  // Drop the script's own test files, and a coverage threshold, which a few tests would miss.
  const words = rest.split(' ');
  const options = words.filter((word, at) => {
    const isValue = /^--?(?:c|r|config|require|import|loader|timeout|reporter)$/.test(
      words[at - 1] ?? '',
    );
    return isValue || (word.startsWith('-') && !word.includes('coverage'));
  });
  const start = runner === 'node' ? runner : `${MANAGERS[manager].exec} ${runner}`;
  const mode = { vitest: ['run'], jest: ['--runTestsByPath'] }[runner] ?? [];
  return [start, ...mode, ...options, '{files}'].join(' ');
}
