// The installed packages of a JavaScript project.
import path from 'node:path';
import { lookAt, namesIn } from '../../system/files.ts';
import { insideRoot, realPath } from '../../system/paths.ts';
import { parseJsonObject } from '../../text/json.ts';
import { escapeRegExp } from '../../text/safe-text.ts';
import type { FreshCheckout, InstalledPackages, TreeSince } from '../ecosystem.ts';
import { LOCKFILES } from './manifest.ts';
import { linkWorkspaces } from './workspaces.ts';

/** The keys of `package.json` that decide what gets installed. */
const DEPENDENCY_KEYS = /ependencies$|^(?:overrides|resolutions|pnpm)$/;

/** Copied, never linked: through a link, workspace imports and `npm ci` reach the user's tree. */
export async function lendNodeModules(checkout: FreshCheckout): Promise<void> {
  const { root, files, lenders } = checkout;
  const manifests = files.filter((file) => path.basename(file) === 'package.json');
  const folders = ['.', ...manifests.map((file) => path.dirname(file))]
    .map((folder) => path.join(folder, 'node_modules'))
    .filter((folder) => !lookAt(path.join(root, folder)));
  // A linked worktree often has no packages of its own.
  const lender = lenders.find((tree) => folders.some((each) => lookAt(path.join(tree, each))));
  if (!lender) return;
  for (const folder of new Set(folders)) {
    await checkout.mirror(path.join(lender, folder), path.join(root, folder));
  }
  linkWorkspaces(root, manifests);
}

export const nodePackages: InstalledPackages = {
  files: new RegExp(`^(?:${['package.json', ...LOCKFILES].map(escapeRegExp).join('|')})$`),

  declaredIn(name, text) {
    if (!name.endsWith('.json')) return text.split('\n');
    const json = parseJsonObject<Record<string, object>>(text) ?? {};
    const entriesOf = (key: string): [string, unknown][] => Object.entries(json[key] ?? {});
    if (name === 'package.json') {
      const keys = Object.keys(json).filter((key) => DEPENDENCY_KEYS.test(key));
      return keys.flatMap(entriesOf).map((entry) => JSON.stringify(entry));
    }
    // The other entries are the project's own packages, whose versions move with each release.
    const installed = entriesOf('packages').filter(([place]) => place.includes('node_modules/'));
    return [...installed, ...entriesOf('dependencies')].map(
      ([place, entry]) => `${place} ${(entry as { version?: string } | null)?.version}`,
    );
  },

  mayBeInstalledSince(root, folder, time) {
    const isNew = (file: string): boolean => (lookAt(file)?.ctimeMs ?? 0) > time;
    const hasNewPackage = (modules: string): boolean =>
      namesIn(modules).some((name) => {
        const place = path.join(modules, name);
        if (name.startsWith('@')) return hasNewPackage(place);
        // Besides the managers' own records, names with a dot are tools' caches.
        if (name.startsWith('.')) return /lock|modules\.yaml|^\.yarn/.test(name) && isNew(place);
        return isNew(place) || isNew(path.join(place, 'package.json'));
      });
    return [folder, '.'].some((each) =>
      hasNewPackage(realPath(path.join(root, each, 'node_modules'))),
    );
  },
};

/** With a lockfile in git, an update shows there, and `npm ci` only puts the same packages back. */
export function updatedWithoutLock({ root, time, ignored }: TreeSince): string[] {
  const isLocked = namesIn(root).some(
    (name) => LOCKFILES.includes(name) && !ignored.includes(name),
  );
  if (isLocked || !ignored.some((name) => /^node_modules\/?$/.test(name))) return [];
  const modules = realPath(path.join(root, 'node_modules'));
  const packagesAt = (name: string): string[] =>
    name.startsWith('@')
      ? namesIn(path.join(modules, name)).map((own) => `${name}/${own}`)
      : [name];
  return namesIn(modules)
    .flatMap(packagesAt)
    .filter((name) => {
      // A link leads to a workspace, whose manifest is the project's own file.
      const folder = realPath(path.join(modules, name));
      const isInstalled = insideRoot(modules, folder) !== undefined;
      return isInstalled && (lookAt(path.join(folder, 'package.json'))?.ctimeMs ?? 0) > time;
    });
}
