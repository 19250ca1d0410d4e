// Cuts each way by which a command in a checkout could write to the user's packages or builds: a
// link, PATH, a variable, or a tool's config.
import { existsSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import type { Config } from '../../contract/config.ts';
import type { FreshCheckout } from '../../ecosystems/ecosystem.ts';
import { ECOSYSTEMS } from '../../ecosystems/index.ts';
import { isInBuild, isInPackages } from '../../ecosystems/output.ts';
import { pathsOf } from '../../git/changes.ts';
import { indexOf } from '../../git/checkout.ts';
import { MODE } from '../../git/entry.ts';
import { mainCheckout, type Repository, worktreeRoots } from '../../git/repository.ts';
import { git, records } from '../../git/run.ts';
import { copyFolder } from '../../system/copy-folder.ts';
import { lookAt } from '../../system/files.ts';
import { insideRoot, locate, realPath } from '../../system/paths.ts';
import { withFoldersMoved } from '../../text/move-folders.ts';
import { configuredChecks } from '../select.ts';
import { carryIn } from './carry.ts';
import { dropVariables } from './dotenv-files.ts';
import { isAmbient, isPassed, variablesFor } from './variables.ts';
import type { WarmCache } from './warm.ts';

/** A path in a folder of installed packages or of build output. */
const isToolOutput = (name: string): boolean => isInPackages(`${name}/`) || isInBuild(`${name}/`);

interface IsolateOptions {
  /** The user's repository, which lends its packages. */
  source: Repository;
  /** The tree that is graded, where that is not one of the source's. */
  graded?: Repository;
  config: Config;
  /** False for a run of code that the user would not run, such as the baseline. */
  isAsked: boolean;
  signal?: AbortSignal;
  onStep?: (doing: string) => void;
  /** Without it, packages are copied whole and no build is kept. */
  cache?: WarmCache;
}

interface Isolated {
  /** The project's other trees. */
  trees: string[];
  /** The variables to set for a command in the checkout. `undefined` removes one. */
  env: NodeJS.ProcessEnv;
  /** Maps a folder of the user's to the copy that stands in for it. */
  copies: Map<string, string>;
}

export async function isolate(root: string, options: IsolateOptions): Promise<Isolated> {
  const { source, graded = source, config, isAsked, signal, onStep, cache } = options;
  const index = await indexOf(root);
  const announced = new Set<string>();
  const checkout: FreshCheckout = {
    root,
    files: pathsOf(index),
    lenders: [...new Set([source.root, mainCheckout(source)])],
    trees: [...new Set([graded, source].flatMap(worktreeRoots))],
    toolsFolder: path.join(root, '.git', 'tools'),
    commands: [...configuredChecks(config), ...(config.setup ? [{ run: config.setup }] : [])],
    hasSetup: config.setup !== undefined,
    isAsked,
    signal,
    async mirror(from, to, linkAbove) {
      if (!existsSync(from)) return;
      // Each package of a monorepo has a `node_modules`.
      const name = path.basename(from);
      if (!announced.has(name)) onStep?.(`copying ${name}`);
      announced.add(name);
      const target = { ...checkout, linkAbove };
      await (cache ? cache.mirror(from, to, target) : copyFolder(from, to, target));
    },
    keepBuild: (folder, trim) => cache?.keepBuild(source.commonDir, root, folder, trim) ?? folder,
  };
  const links = pathsOf(index.filter(({ mode }) => mode === MODE.link));
  for (const link of links) redirectLink(link, checkout);
  const cutLinks = isAsked ? [] : await cutUncommittedLinks(links, root);

  // Docker Compose names containers and volumes after the folder, which is named like the user's.
  const env: NodeJS.ProcessEnv = isAsked ? {} : { COMPOSE_PROJECT_NAME: 'returnslip-checkout' };
  const copies = new Map<string, string>();
  for (const ecosystem of ECOSYSTEMS) {
    const isolation = await ecosystem.isolate?.(checkout);
    Object.assign(env, isolation?.env);
    for (const [original, copy] of isolation?.copies ?? []) copies.set(original, copy);
  }
  const carried = await carryIn(checkout, config, cutLinks);
  const setByConfig = isAsked ? [] : Object.keys(config.fresh?.env ?? {});
  if (setByConfig.length) dropVariables(root, [...checkout.files, ...carried], setByConfig);

  for (const [name, value] of Object.entries({ ...process.env, ...env })) {
    if (value === undefined || isPassed(name, config)) continue;
    const parts = withFoldersMoved(value, copies).split(path.delimiter);
    const redirected = parts.map((part) => redirectPath(name, part, checkout)).join(path.delimiter);
    if (redirected !== value) env[name] = redirected;
  }
  // `cd /srv/shop && npm test` would run in the user's tree, and be taken for the old code's result.
  const treesToReplace = isAsked ? [] : checkout.trees.filter((tree) => tree !== homedir());
  for (const tree of treesToReplace) copies.set(tree, root);
  const configured = await variablesFor(checkout, config);
  return { trees: checkout.trees, env: { ...env, ...configured }, copies };
}

/**
 * Points a link that leads into one of the user's trees at the same place in the checkout. A link to
 * packages or builds elsewhere is removed. Git may hold one, as `node_modules/` ignores only a folder.
 */
function redirectLink(name: string, { root, trees }: FreshCheckout): void {
  const link = path.join(root, name);
  if (!lookAt(link)?.isSymbolicLink()) return;
  const target = path.resolve(path.dirname(link), readlinkSync(link));
  if (insideRoot(root, target) !== undefined) return;

  const place = locate(trees, target)?.path;
  const isOutput = isToolOutput(path.basename(name));
  if (place === undefined && !isOutput) return;
  rmSync(link);
  if (place !== undefined && place !== name) symlinkSync(path.join(root, place), link);
}

/**
 * Removes the uncommitted links that lead out of the checkout, and returns their names. The pattern
 * `data/` ignores only a folder, so `data -> /mnt/data` arrives as an untracked file.
 */
async function cutUncommittedLinks(links: string[], root: string): Promise<string[]> {
  const outward = links.filter((name) => {
    const link = path.join(root, name);
    return existsSync(link) && insideRoot(root, realPath(link)) === undefined;
  });
  if (!outward.length) return [];
  const changed = records(await git(root, ['diff', '--cached', '--name-only', '-z']), '\0');
  const cut = outward.filter((name) => changed.includes(name));
  for (const name of cut) rmSync(path.join(root, name));
  return cut;
}

/** Points a variable's path into the checkout, where it led to the user's packages, builds or tools. */
function redirectPath(variable: string, file: string, { root, trees }: FreshCheckout): string {
  if (!path.isAbsolute(file) || insideRoot(root, file) !== undefined) return file;
  const place = locate(trees, file)?.path;
  // Someone who keeps their dotfiles in git has a HOME that is a tree.
  if (place === undefined || variable === 'HOME') return file;
  const own = path.join(root, place);
  return isToolOutput(place) || (isAmbient(variable) && existsSync(own)) ? own : file;
}
