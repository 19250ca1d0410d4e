import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { FileState } from '../contract/dispatch.ts';
import { parseRawDiff, RAW_DIFF_FLAGS, type Difference } from './changes.ts';
import { stage } from './checkout.ts';
import { reading, type ObjectStore } from './objects.ts';
import { git, gitBytes, type GitOptions } from './run.ts';

/** Pinned, as the user's `apply.whitespace` could refuse or alter a patch. */
const APPLY = ['-c', 'apply.ignoreWhitespace=no', 'apply', '--whitespace=nowarn'];

/** Runs git on an index of its own that starts as a commit, and writes objects only to our store. */
export async function withIndex<Result>(
  store: ObjectStore,
  commit: string | null,
  work: (env: GitOptions['env']) => Promise<Result>,
): Promise<Result> {
  const scratch = mkdtempSync(path.join(store.folder, 'tmp_'));
  try {
    const env = { ...reading(store), GIT_INDEX_FILE: path.join(scratch, 'index') };
    if (commit) await git(store.repository.root, ['read-tree', commit], { env });
    return await work(env);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** A patch that carries modes, links, and empty and binary files. */
export async function makePatch(
  store: ObjectStore,
  before: FileState[],
  after: FileState[],
): Promise<Buffer> {
  const { root } = store.repository;
  const treeOf = (files: FileState[]): Promise<string> =>
    withIndex(store, null, async (env) => {
      await stage(
        root,
        files.filter(({ entry }) => entry),
        env,
      );
      return (await git(root, ['write-tree'], { env })).trim();
    });
  const trees = await Promise.all([treeOf(before), treeOf(after)]);
  return gitBytes(root, ['diff-tree', '-p', '--binary', '--full-index', '--no-renames', ...trees], {
    env: reading(store),
  });
}

/** The files that a patch changes in a commit. Rejects with a `GitError` if it does not apply. */
export async function filesOfPatch(
  store: ObjectStore,
  commit: string,
  patch: string,
): Promise<Map<string, Difference>> {
  if (!readFileSync(patch, 'latin1').trim()) return new Map();
  const { root } = store.repository;

  const compare = ['diff-index', '--cached', ...RAW_DIFF_FLAGS];
  return withIndex(store, commit, async (env) => {
    await git(root, [...APPLY, '--cached', patch], { env });
    return parseRawDiff(await git(root, [...compare, commit, '--'], { env }));
  });
}
