// Writes new versions in full, away from the user's tree, so that a kill leaves nothing there.
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { stage } from '../../git/checkout.ts';
import { readIntact } from '../../git/intact.ts';
import { borrowing, type ObjectStore } from '../../git/objects.ts';
import { withIndex } from '../../git/patch.ts';
import { git, GitError } from '../../git/run.ts';
import { groupBy } from '../../text/group.ts';
import { fileAt } from './current.ts';
import { settleVersion } from './permissions.ts';
import type { Replacement } from './undo.ts';

export interface Drafted extends Replacement {
  /** The finished file. None for a removal. */
  draft?: string;
}

export async function writeDrafts(
  store: ObjectStore,
  scratch: string,
  replacements: Replacement[],
): Promise<Drafted[]> {
  const { root } = store.repository;
  const folder = mkdtempSync(path.join(scratch, 'drafts-'));
  const exact = replacements.filter(({ entry, raw }) => entry && raw);
  const contents = await readIntact(
    store,
    exact.map(({ raw }) => raw!),
  );
  for (const { path: name, raw } of exact) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), contents.get(raw!)!);
  }
  const filtered = replacements.filter(({ entry, raw }) => entry && !raw);
  for (const [prefix, files] of groupBy(filtered, (file) => file.prefix)) {
    await checkOutTo(folder, store, prefix, files);
  }
  return replacements.map((replacement) => {
    if (!replacement.entry) return replacement;
    const draft = path.join(folder, replacement.path);
    settleVersion(
      draft,
      replacement,
      path.join(root, replacement.path),
      fileAt(root, replacement.path),
    );
    return { ...replacement, draft };
  });
}

/** As `git checkout` would write them, with the filters and line endings of their repository. */
async function checkOutTo(
  folder: string,
  store: ObjectStore,
  prefix: string,
  files: Replacement[],
): Promise<void> {
  const cwd = path.join(store.repository.root, prefix);
  const readable = await borrowing(store, prefix ? [cwd] : []);
  await readIntact(
    readable,
    files.map(({ entry }) => entry!.oid),
  );
  await withIndex(readable, null, async (env) => {
    const states = files.map(({ path: name, entry }) => ({
      path: name.slice(prefix.length),
      entry,
    }));
    await stage(cwd, states, env);
    // Git only warns if a filter that is not `required` fails, and writes the unfiltered content.
    let warnings = '';
    const args = ['checkout-index', '--all', `--prefix=${path.resolve(folder, prefix)}/`];
    await git(cwd, args, { env, onWarnings: (text) => (warnings = text) });
    if (/^error: /m.test(warnings)) throw new GitError('checkout-index', warnings);
  });
}
