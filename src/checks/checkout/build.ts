// Makes the files of a fresh checkout: the baseline's, with an overlay of changed files.
import path from 'node:path';
import type { FileState } from '../../contract/dispatch.ts';
import { pathsOf } from '../../git/changes.ts';
import { checkOut, cloneShared, indexOf } from '../../git/checkout.ts';
import { hasContent, MODE } from '../../git/entry.ts';
import { worktreeRoots } from '../../git/repository.ts';
import { copyFolder } from '../../system/copy-folder.ts';
import type { GateRequest } from '../request.ts';

export async function buildCheckout(
  { store, before, fresh }: GateRequest,
  overlay: FileState[],
  root: string,
  signal?: AbortSignal,
): Promise<void> {
  signal?.throwIfAborted();
  const { head, dirty } = (fresh?.base ?? before).top;
  const uncommitted = dirty.map(({ path: name, disk }) => ({ path: name, entry: disk }));
  const files = [
    ...new Map([...uncommitted, ...overlay].map((file) => [file.path, file])).values(),
  ];
  // Git has no content for a submodule or for a file too large to keep.
  const isInGit = ({ entry }: FileState): boolean => !entry || hasContent(entry);
  await cloneShared(store, root);
  await checkOut(root, head, files.filter(isInGit));

  // Submodules and large files are copied from the user's tree instead.
  const submodules = (await indexOf(root)).filter(({ mode }) => mode === MODE.gitlink);
  const target = { root, trees: worktreeRoots(store.repository), signal };
  for (const name of new Set(pathsOf([...files.filter((file) => !isInGit(file)), ...submodules]))) {
    await copyFolder(path.join(store.repository.root, name), path.join(root, name), target);
  }
}
