// Work that was put aside where no file shows it: in a stash, on a branch, in the index, or as a
// submodule's commit. Where the stash, branch or version is gone, its content is looked for.
import path from 'node:path';
import type { Tree } from '../../contract/snapshot.ts';
import type { Change } from '../../git/changes.ts';
import { sameEntry } from '../../git/entry.ts';
import type { ObjectStore } from '../../git/objects.ts';
import { readRefs, readStashes, resolveCommit } from '../../git/refs.ts';
import { openRepository } from '../../git/repository.ts';
import { cleanTree, treeAt } from '../../git/snapshot.ts';
import { type Content, filesOfCommit, readUnreachable } from '../../git/unreachable.ts';
import { lookAt } from '../../system/files.ts';
import type { Comparison, AtRisk } from '../comparison.ts';
import { type Edit, measureSurvival, type Survival } from './survival.ts';

interface Parked {
  kind: 'stash' | 'branch' | 'staged' | 'submodule';
  /** The stash's subject, the branch, the staged file, or the submodule's folder. */
  name: string;
  /** The commit or, for a staged version, its mode and blob, as `100644,ID`. */
  id: string;
}

/** Work whose stash, branch or staged version is gone. It is lost only if too little is left. */
export interface Unparked extends Parked {
  /** How much of the parked work survives in each file. Null if git has pruned its objects. */
  files: Survival[] | null;
}

export interface DroppedWork extends Parked {
  /** The files whose changes were lost with it. Empty if git has pruned it. */
  paths: string[];
}

/** One repository as it is now. */
interface RepositoryNow {
  store: ObjectStore;
  tree: Tree;
  changes: Change[];
}

export async function observeParked(
  comparison: Comparison,
  changes: Change[],
): Promise<Unparked[]> {
  const { store, now, atRisk } = comparison;
  if (!atRisk?.refs.stashes) return [];
  const here = { store, tree: now.top, changes };
  const dropped = await Promise.all([
    releasedCommits(comparison, atRisk).then((commits) => followCommits(commits, here)),
    followStaged(atRisk.snapshot.top, here),
    ...atRisk.snapshot.nested.map((tree) => followSubmodule(tree, comparison)),
  ]);
  return dropped.flat();
}

/** The stashes that are off the list, and the old tips of branches that are gone or have moved. */
async function releasedCommits(
  { root }: Comparison,
  { refs, snapshot }: AtRisk,
): Promise<Parked[]> {
  const { stashes = [], branches = {}, worktrees } = refs;
  // The branch that was checked out is left out here, as HEAD's own history covers it.
  const others = Object.entries(branches).filter(
    ([ref]) => ref !== `refs/heads/${snapshot.branch}`,
  );
  const none: Record<string, string> = {};
  const [stashesNow, branchesNow] = await Promise.all([
    stashes.length ? readStashes(root) : [],
    others.length ? readRefs(root, 'refs/heads') : none,
  ]);
  // Whoever works in another worktree may amend or reset the branch there.
  const inOtherWorktrees = new Set(worktrees.map(({ head }) => head));
  const moved = others.filter(
    ([ref, tip]) =>
      !(ref in branchesNow) || (branchesNow[ref] !== tip && !inOtherWorktrees.has(tip)),
  );
  const stillStashed = new Set(stashesNow.map(({ id }) => id));
  return [
    ...stashes
      .filter(({ id }) => !stillStashed.has(id))
      .map(({ id, subject }): Parked => ({ kind: 'stash', name: subject, id })),
    ...moved.map(([ref, id]): Parked => ({
      kind: 'branch',
      name: ref.slice('refs/heads/'.length),
      id,
    })),
  ];
}

async function followSubmodule(
  { prefix, head }: Tree,
  { root, store, now }: Comparison,
): Promise<Unparked[]> {
  const folder = path.join(root, prefix);
  const current = treeAt(now, prefix);
  if (!head || current?.head === head || !lookAt(path.join(folder, '.git'))) return [];
  const tree = current ?? cleanTree(prefix, (await resolveCommit(folder, 'HEAD')) ?? null);
  const submodule = {
    store: { ...store, repository: await openRepository(folder) },
    tree,
    changes: [],
  };
  return followCommits([{ kind: 'submodule', name: prefix.slice(0, -1), id: head }], submodule);
}

async function followCommits(parked: Parked[], repository: RepositoryNow): Promise<Unparked[]> {
  if (!parked.length) return [];
  const { pruned, contents } = await readUnreachable(
    repository.store.repository.root,
    parked.map(({ id, kind }) => ({ id, isStash: kind === 'stash' })),
  );
  const measured = await measureContents([...contents.values()], repository);
  const filesOf = new Map([...contents.keys()].map((id, at) => [id, measured[at]!]));
  return parked
    .filter(({ id }) => pruned.has(id) || filesOf.has(id))
    .map((each) => ({ ...each, files: filesOf.get(each.id) ?? null }));
}

async function followStaged(
  { head, staged = [] }: Tree,
  repository: RepositoryNow,
): Promise<Unparked[]> {
  const stillStaged = new Map(
    repository.tree.staged?.map(({ path: name, after }) => [name, after]),
  );
  const unstaged = staged.filter(
    ({ path: name, after }) => !sameEntry(stillStaged.get(name) ?? null, after),
  );
  const contents = unstaged.map((file) => ({ base: head, files: new Map([[file.path, file]]) }));
  const measured = await measureContents(contents, repository);
  return unstaged.map(({ path: name, after }, at) => {
    return { kind: 'staged', name, id: `${after!.mode},${after!.oid}`, files: measured[at]! };
  });
}

/** How much of each content's changes survives: in the files, the index, a commit or a stash. */
async function measureContents(
  contents: Content[],
  { store, tree, changes }: RepositoryNow,
): Promise<Survival[][]> {
  if (!contents.length) return [];
  const onDisk = await filesOfCommit(store.repository.root, tree.head);
  for (const { path: name, disk } of tree.dirty) onDisk.set(name, disk);
  const blobsOnDisk = new Set([...onDisk.values()].map((entry) => entry?.oid));

  const edits = contents.map(({ files }) =>
    [...files].flatMap(([name, { before, after }]): Edit | [] => {
      if (after && after.oid !== before?.oid && blobsOnDisk.has(after.oid)) return [];
      const now = onDisk.get(name) ?? null;
      return { path: name, without: before, with: after, now, wasParked: true };
    }),
  );
  const uncommitted = tree.dirty.map(({ committed, disk }) => ({ before: committed, after: disk }));
  const measured = await measureSurvival(store, edits.flat(), {
    files: [...changes, ...uncommitted, ...(tree.staged ?? [])],
    commitsSince: contents.map(({ base }) => base),
  });
  const fromRoot = measured.map((file) => ({ ...file, path: tree.prefix + file.path }));
  // One answer was given for each edit, so they are dealt back out in order.
  return edits.map(({ length }) => fromRoot.splice(0, length));
}
