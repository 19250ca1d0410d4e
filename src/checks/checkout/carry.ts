// `fresh.carry`: the ignored files that a checkout needs, as copies.
import path from 'node:path';
import picomatch from 'picomatch';
import type { Config } from '../../contract/config.ts';
import { matcher } from '../../contract/fence.ts';
import type { FreshCheckout } from '../../ecosystems/ecosystem.ts';
import { git, records } from '../../git/run.ts';
import { copyFolder } from '../../system/copy-folder.ts';
import { lookAt } from '../../system/files.ts';
import { insideRoot } from '../../system/paths.ts';

/** Gives the names that it copied. `cutLinks` are those of the user's links that the checkout lacks. */
export async function carryIn(
  checkout: FreshCheckout,
  { fresh }: Config,
  cutLinks: string[],
): Promise<string[]> {
  const globs = fresh?.carry ?? [];
  if (!globs.length) return [];
  const starts = globs.map((glob) => picomatch.scan(glob).base || '.');
  const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--', ...starts];
  const carried: string[] = [];
  for (const lender of checkout.lenders) {
    const names = [...records(await git(lender, args), '\0'), ...cutLinks];
    for (const name of names.filter(matcher(globs))) {
      const copy = path.join(checkout.root, name);
      if (lookAt(copy)) continue;
      if (insideRoot(checkout.root, copy) === undefined) continue;
      await copyFolder(path.join(lender, name), copy, checkout);
      carried.push(name);
    }
  }
  return carried;
}
