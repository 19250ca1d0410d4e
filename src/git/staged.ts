// What is being committed. Inside a hook that is the index in GIT_INDEX_FILE, which differs from
// the usual one under `commit -a` and `commit PATH`.
import path from 'node:path';
import type { Snapshot } from '../contract/snapshot.ts';
import { emptyTree, parseRawDiff, RAW_DIFF_FLAGS, type Difference } from './changes.ts';
import type { Repository } from './repository.ts';
import { GitError, git, type GitOptions } from './run.ts';

export interface PendingCommit {
  repository: Repository;
  staged: Map<string, Difference>;
  /** The variables that lead git to the index that is being committed. */
  index: GitOptions['env'];
}

/** Git commands get this variable only if it is passed on, as `childEnvironment` removes it. */
export function committingIndex(): GitOptions['env'] {
  const file = process.env.GIT_INDEX_FILE;
  return file ? { GIT_INDEX_FILE: path.resolve(file) } : {};
}

export async function readStaged(
  root: string,
  env: GitOptions['env'],
): Promise<Map<string, Difference>> {
  // A file from `git add --intent-to-add` is in the index, but will not be committed.
  const flags = ['--cached', ...RAW_DIFF_FLAGS, '--ita-invisible-in-index'];
  const against = async (tree: string): Promise<Map<string, Difference>> =>
    parseRawDiff(await git(root, ['diff-index', ...flags, tree, '--'], { env }));
  try {
    return await against('HEAD');
  } catch (error) {
    if (!(error instanceof GitError) || !error.stderr.includes('HEAD')) throw error;
    // This is the first commit.
    return against(await emptyTree(root));
  }
}

export function snapshotOfStaged(
  head: string | null,
  branch: string | null,
  staged: Map<string, Difference>,
): Snapshot {
  const dirty = [...staged].map(([name, { before, after }]) => ({
    path: name,
    committed: before,
    disk: after,
  }));
  return {
    taken_at: Date.now(),
    branch,
    top: { prefix: '', head, dirty, ignored: [] },
    nested: [],
  };
}
