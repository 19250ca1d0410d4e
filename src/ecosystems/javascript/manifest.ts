// What `package.json` and the files beside it say about a package and its workspace.
import path from 'node:path';
import { ReturnslipError } from '../../contract/errors.ts';
import { matcher } from '../../contract/fence.ts';
import { isYamlMap, parseYaml } from '../../text/yaml.ts';
import type { Part } from '../part.ts';

interface Manifest extends Record<string, unknown> {
  name?: string;
  scripts?: Record<string, unknown>;
  packageManager?: string;
  dependencies?: object;
  devDependencies?: object;
}

/** Each package manager's spellings. `bun test` would start bun's own runner, and not the script. */
export const MANAGERS = {
  bun: {
    lockfiles: ['bun.lock', 'bun.lockb'],
    test: 'bun run test',
    exec: 'bunx',
    folderFlag: '--cwd=',
  },
  pnpm: {
    lockfiles: ['pnpm-lock.yaml'],
    test: 'pnpm test',
    exec: 'pnpm exec',
    folderFlag: '--dir ',
  },
  yarn: { lockfiles: ['yarn.lock'], test: 'yarn test', exec: 'yarn', folderFlag: '--cwd ' },
  npm: {
    lockfiles: ['package-lock.json', 'npm-shrinkwrap.json'],
    test: 'npm test',
    exec: 'npx',
    folderFlag: '--prefix ',
  },
};
export type Manager = keyof typeof MANAGERS;

export const LOCKFILES = Object.values(MANAGERS).flatMap(({ lockfiles }) => lockfiles);

const manifests = new WeakMap<Part, Manifest>();

export function manifestOf(part: Part): Manifest {
  try {
    if (!manifests.has(part)) {
      manifests.set(part, (JSON.parse(part.text('package.json') || '{}') as Manifest | null) ?? {});
    }
    return manifests.get(part)!;
  } catch {
    const file = path.posix.join(part.folder, 'package.json');
    throw new ReturnslipError('input', `${file} is not valid JSON. Mend it, and run init again.`);
  }
}

export function scriptsOf(part: Part): Map<string, string> {
  const entries = Object.entries(manifestOf(part).scripts ?? {});
  return new Map(
    entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string'),
  );
}

/** The scripts that run for a name: `pretest`, `test` and `posttest`. */
export function withHooks(name: string): string[] {
  return [`pre${name}`, name, `post${name}`];
}

export function hasHooks(part: Part, name: string): boolean {
  const scripts = scriptsOf(part);
  return scripts.has(`pre${name}`) || scripts.has(`post${name}`);
}

export function turboSettingsOf(part: Part): string {
  return part.textOfAll(['turbo.json', 'turbo.jsonc']);
}

export function dependenciesOf(part: Part): string[] {
  const { dependencies, devDependencies } = manifestOf(part);
  return Object.keys({ ...dependencies, ...devDependencies });
}

export function managerOf(part: Part): Manager {
  const managers = Object.keys(MANAGERS) as Manager[];
  for (const each of part.upwards) {
    const declared = manifestOf(each).packageManager;
    const found =
      managers.find((name) => declared?.startsWith(`${name}@`)) ??
      managers.find((name) => each.hasAny(MANAGERS[name].lockfiles));
    if (found) return found;
  }
  return 'npm';
}

/** The globs that name the folders of a workspace's members. None for any other package. */
export function workspaceGlobs(top: Part): string[] {
  const { workspaces } = manifestOf(top);
  if (!top.has('pnpm-workspace.yaml')) return globsIn(workspaces);
  const parsed = parseYaml(top.text('pnpm-workspace.yaml'));
  return parsed.kind === 'parsed' && isYamlMap(parsed.value) ? globsIn(parsed.value) : [];
}

/** Takes a list of globs, or an object with one under `packages`. `./apps/` becomes `apps`. */
export function globsIn(workspaces: unknown): string[] {
  const globs = (workspaces as { packages?: unknown } | null | undefined)?.packages ?? workspaces;
  if (!Array.isArray(globs)) return [];
  return globs.map((glob) => String(glob).replace(/(?<=^!?)\.\/|\/$/g, ''));
}

export function membersOf(top: Part, parts: Part[]): Part[] {
  const isMember = matcher(workspaceGlobs(top).map((glob) => `${glob}/package.json`));
  return parts.filter(
    (part) => part.isInside(top) && isMember(`${pathFrom(top, part)}/package.json`),
  );
}

export function pathFrom(start: Part, end: Part): string {
  return path.posix.relative(`/${start.folder}`, `/${end.folder}`);
}

export function directlyNeededBy(user: Part, parts: Part[]): Part[] {
  const names = dependenciesOf(user);
  return parts.filter((part) => names.includes(manifestOf(part).name ?? ''));
}

/** The parts that `users` depend on, directly or not. Each comes after its own dependencies. */
export function neededBy(users: Part[], parts: Part[]): Part[] {
  const seen = new Set<Part>();
  const needed: Part[] = [];
  const visit = (user: Part): void => {
    for (const part of directlyNeededBy(user, parts)) {
      if (seen.has(part)) continue;
      seen.add(part);
      visit(part);
      needed.push(part);
    }
  };
  users.forEach(visit);
  return needed;
}
