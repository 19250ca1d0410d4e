// `fresh.carry`: the ignored files that a checkout needs, as copies.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import picomatch from 'picomatch';
import type { Config } from '../../contract/config.ts';
import { matcher } from '../../contract/fence.ts';
import type { FreshCheckout } from '../../ecosystems/ecosystem.ts';
import { git, records } from '../../git/run.ts';
import { copyFolder } from '../../system/copy-folder.ts';
import { lookAt } from '../../system/files.ts';
import { insideRoot } from '../../system/paths.ts';
import { isDotenv, withoutVariables } from '../../text/dotenv.ts';

export async function carryIn(checkout: FreshCheckout, { fresh }: Config): Promise<void> {
  const globs = fresh?.carry ?? [];
  if (!globs.length) return;
  const starts = globs.map((glob) => picomatch.scan(glob).base || '.');
  const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--', ...starts];
  for (const lender of checkout.lenders) {
    for (const name of records(await git(lender, args), '\0').filter(matcher(globs))) {
      const copy = path.join(checkout.root, name);
      if (lookAt(copy)) continue;
      if (insideRoot(checkout.root, copy) === undefined) continue;
      await copyFolder(path.join(lender, name), copy, checkout);
      if (isDotenv(name) && !checkout.isAsked) dropVariables(copy, Object.keys(fresh?.env ?? {}));
    }
  }
}

/** `source .env`, and a loader that is told to override, would undo what `fresh.env` has set. */
function dropVariables(file: string, names: string[]): void {
  if (!names.length || !lookAt(file)?.isFile()) return;
  writeFileSync(file, withoutVariables(readFileSync(file, 'utf8'), names));
}
