// Writes files from object ids, through an index that is not the user's.
import { appendFileSync } from 'node:fs';
import path from 'node:path';
import type { FileState } from '../contract/dispatch.ts';
import { objectsOf, type ObjectStore } from './objects.ts';
import { git, type GitOptions, records } from './run.ts';

/** Puts files into an index. A file whose entry is `null` is taken out. */
export async function stage(
  cwd: string,
  files: FileState[],
  env?: GitOptions['env'],
): Promise<void> {
  if (!files.length) return;
  // A removal needs an id of zeros, as long as this repository's ids: SHA-1 or SHA-256.
  const zero = (await git(cwd, ['hash-object', '--stdin'], { input: '' }))
    .trim()
    .replace(/./g, '0');
  // Removals go first, so that a file can take the place of a folder.
  const ordered = files.toSorted((a, b) => Number(a.entry !== null) - Number(b.entry !== null));
  const input = ordered
    .map(({ path: name, entry }) => `${entry?.mode ?? 0} ${entry?.oid ?? zero}\t${name}\0`)
    .join('');
  await git(cwd, ['update-index', '-z', '--add', '--replace', '--index-info'], { input, env });
}

/**
 * A clone that borrows the user's objects and ours. Unlike `git worktree add`, it runs no hooks,
 * is never sparse, and can write nothing back.
 */
export async function cloneShared(
  { repository, folder, borrowed: more = [] }: ObjectStore,
  target: string,
): Promise<void> {
  const flags = ['--quiet', '--shared', '--no-checkout', '--template=', '--origin=origin'];
  // This outranks `protocol.file.allow`, which is there to guard against strangers' submodules.
  const env = { GIT_ALLOW_PROTOCOL: 'file' };
  await git(repository.root, ['clone', ...flags, repository.commonDir, target], { env });
  await git(target, ['config', '--remove-section', 'remote.origin']);
  // A shallow repository is copied and not shared, so its objects are named here as well.
  const borrowed = [objectsOf(repository), folder, ...more];
  appendFileSync(
    path.join(target, '.git', 'objects', 'info', 'alternates'),
    `${borrowed.join('\n')}\n`,
  );
}

/** Makes a new clone's files those of a commit, overlaid with some others. */
export async function checkOut(
  clone: string,
  commit: string | null,
  overlay: FileState[],
): Promise<void> {
  if (commit) {
    await git(clone, ['update-ref', '--no-deref', 'HEAD', commit]);
    await git(clone, ['read-tree', commit]);
  }
  await stage(clone, overlay);
  await git(clone, ['checkout-index', '--all', '--force', '--index']);
}

/** The files in a checkout's index. */
export async function indexOf(root: string): Promise<{ path: string; mode: string }[]> {
  return records(await git(root, ['ls-files', '--stage', '-z']), '\0').map((entry) => ({
    path: entry.slice(entry.indexOf('\t') + 1),
    mode: entry.slice(0, entry.indexOf(' ')),
  }));
}
