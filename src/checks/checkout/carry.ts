// Copies the ignored files under `fresh.carry` into a checkout.
import path from 'node:path';
import picomatch from 'picomatch';
import type { Config } from '../../contract/config.ts';
import { matcher } from '../../contract/fence.ts';
import type { FreshCheckout } from '../../ecosystems/ecosystem.ts';
import { git, records } from '../../git/run.ts';
import { decidesNoResult, isInCache } from '../../git/tool-output.ts';
import { copyFolder } from '../../system/copy-folder.ts';
import { lookAt } from '../../system/files.ts';
import { insideRoot } from '../../system/paths.ts';
import { foldersAbove } from '../../text/folders.ts';

/** Returns the copied paths. `cutLinks` are the user's links that were removed from the checkout. */
export async function carryIn(
  checkout: FreshCheckout,
  { fresh }: Config,
  cutLinks: string[],
): Promise<string[]> {
  const globs = fresh?.carry ?? [];
  if (!globs.length) return [];
  const carried: string[] = [];
  const links = cutLinks.filter(matcher(globs));
  for (const lender of checkout.lenders) {
    for (const name of [...(await ignoredMatching(lender, globs)), ...links]) {
      const copy = path.join(checkout.root, name);
      if (lookAt(copy) || insideRoot(checkout.root, copy) === undefined) continue;
      await copyFolder(path.join(lender, name), copy, checkout);
      carried.push(name);
    }
  }
  return carried;
}

/**
 * The carried files written since a time. A new `dist/` would bring the agent's code into the
 * baseline.
 */
export async function carriedAndChanged(
  root: string,
  { fresh }: Config,
  since: number,
): Promise<string[]> {
  if (!fresh?.carry?.length) return [];
  const decidesNothing = (name: string): boolean =>
    isInCache(name) || [name, ...foldersAbove(name)].some(decidesNoResult);
  return (await ignoredMatching(root, fresh.carry))
    .filter((name) => !decidesNothing(name))
    .filter((name) => (lookAt(path.join(root, name))?.mtimeMs ?? 0) > since);
}

async function ignoredMatching(tree: string, globs: string[]): Promise<string[]> {
  const starts = globs.map((glob) => picomatch.scan(glob).base || '.');
  const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--', ...starts];
  return records(await git(tree, args), '\0').filter(matcher(globs));
}
