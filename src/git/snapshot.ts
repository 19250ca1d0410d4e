// Reads the state of a worktree without writing to its index: ask git what differs from HEAD,
// then hash and keep only that.
import { readlinkSync, type Stats } from 'node:fs';
import path from 'node:path';
import type { Brief } from '../contract/brief.ts';
import { LIMITS } from '../contract/limits.ts';
import type { DirtyFile, Entry, Snapshot, Tree } from '../contract/snapshot.ts';
import { canRead, lookAt, permissionsOf, textIfFile } from '../system/files.ts';
import { isOwnName } from '../system/letter-case.ts';
import { hasContent, MODE, sameEntry, statId } from './entry.ts';
import { takeHeadStart } from './head-start.ts';
import { keepingCrlf, type TrackedFile } from './line-endings.ts';
import { borrowing, keepContents, keepFiles, keepRaw, type ObjectStore } from './objects.ts';
import { unfinishedOperation } from './refs.ts';
import { worktreeRoots } from './repository.ts';
import { askGit, GitError } from './run.ts';
import { readStatus, type Status, type Suspect } from './status.ts';
import { filesStartingWith, followIgnored, watchedIn } from './watched.ts';

const TRIES = 3;

interface SnapshotOptions {
  /** This snapshot's dirty files are read even if git now ignores them, or they would look deleted. */
  earlier?: Snapshot;
  /** Ignored files whose paths start with one of these are read like any other. */
  watch?: string[];
  /** So are the files of this brief's artifact. */
  brief?: Brief;
  /** Also keeps each file's bytes as they are before git's filters. */
  exact?: boolean;
}

export async function takeSnapshot(
  store: ObjectStore,
  options: SnapshotOptions = {},
): Promise<Snapshot> {
  for (let attempt = 1; ; attempt++) {
    try {
      const begun = takeHeadStart(store.repository.root);
      // Taken first: the kernel's clock for change times lags a few milliseconds behind ours.
      const taken_at = begun?.at ?? Date.now();
      const nested: Tree[] = [];
      const { tree, branch } = await readTree({ ...options, store, nested }, '', begun?.status);
      return { taken_at, branch, top: tree, nested };
    } catch (error) {
      // In a shared tree a file can vanish between being listed and being hashed.
      if (!(error instanceof GitError) || attempt === TRIES) throw error;
    }
  }
}

/** The snapshot of a clean checkout of a commit. */
export function snapshotOfCommit(head: string | null): Snapshot {
  return { taken_at: 0, branch: null, top: cleanTree('', head), nested: [] };
}

export function cleanTree(prefix: string, head: string | null): Tree {
  return { prefix, head, dirty: [], ignored: [] };
}

export function treeAt(snapshot: Snapshot | undefined, prefix: string): Tree | undefined {
  return prefix ? snapshot?.nested.find((tree) => tree.prefix === prefix) : snapshot?.top;
}

/** The files and folders that could not be compared. */
export function unreadableIn(...snapshots: Snapshot[]): Set<string> {
  const trees = snapshots.flatMap(({ top, nested }) => [top, ...nested]);
  return new Set(
    trees.flatMap(({ prefix, unreadable = [] }) => unreadable.map((name) => prefix + name)),
  );
}

/** The dirty files of the worktree, its submodules and nested repositories, from the root. */
export function dirtyFilesOf({ top, nested }: Snapshot): DirtyFile[] {
  return [top, ...nested].flatMap(({ prefix, dirty }) =>
    dirty.map((file) => ({ ...file, path: prefix + file.path })),
  );
}

interface Walk extends SnapshotOptions {
  store: ObjectStore;
  nested: Tree[];
}

async function readTree(
  walk: Walk,
  prefix: string,
  begun?: Promise<Status | undefined>,
): Promise<{ tree: Tree; branch: string | null }> {
  const { store } = walk;
  const root = path.join(store.repository.root, prefix);
  const status = (await begun) ?? (await readStatus(root));
  const followed = treeAt(walk.earlier, prefix)?.dirty.map((file) => file.path) ?? [];
  const starts = [...(walk.watch ?? []), ...watchedIn(status, walk.brief)];
  const watched = prefix ? [] : starts.flatMap((start) => filesStartingWith(root, start));
  followIgnored(status, [...followed, ...watched]);

  const files: DirtyFile[] = [];
  // The ids of these entries are filled in below, with one git process for all of them.
  const toHash: { entry: NonNullable<Entry>; file: string }[] = [];
  const links: typeof toHash = [];
  const tracked: TrackedFile[] = [];
  const modeOf = modeReader(root);
  const isMerging = walk.exact === true && unfinishedOperation(store.repository) !== null;
  let worktrees: string[] | undefined;

  for (const [name, suspect] of status.suspects) {
    const file = path.join(root, name);
    // After a rename by letter case, a disk that ignores case still finds the file by its old name.
    const isGone = suspect.mode === MODE.absent && !isOwnName(root, name);
    const stat = isGone ? undefined : lookAt(file);
    let disk: Entry = null;
    if (stat?.isDirectory() && lookAt(path.join(file, '.git'))) {
      worktrees ??= worktreeRoots(store.repository);
      if (worktrees.includes(file)) continue;
      const { tree } = await readTree(walk, `${prefix}${name}/`);
      walk.nested.push(tree);
      disk = { mode: MODE.gitlink, oid: tree.head ?? 'unborn' };
    } else if (stat?.isSymbolicLink()) {
      disk = { mode: MODE.link, oid: '' };
      links.push({ entry: disk, file });
    } else if (stat?.isFile()) {
      disk = { mode: await modeOf(suspect, stat), oid: suspect.staged?.oid ?? statId(stat) };
      if (stat.size <= LIMITS.keptFileBytes && canRead(file)) {
        toHash.push({ entry: disk, file: name });
        const known = suspect.indexed ?? suspect.committed;
        if (known) tracked.push({ name, stagedId: known.oid });
      }
    }
    const permissions = walk.exact && stat?.isFile() ? permissionsOf(stat) : undefined;
    const merging = walk.exact ? partInMerge(suspect, file, isMerging) : undefined;
    files.push({ path: name, committed: suspect.committed, disk, permissions, merging });
  }

  const readable = prefix && tracked.length ? await borrowing(store, [root]) : store;
  const names = toHash.map(({ file }) => file);
  const [fileIds, linkIds, raw, unconverted] = await Promise.all([
    keepFiles(store, root, names),
    keepContents(
      store,
      links.map(({ file }) => readlinkSync(file, 'buffer')),
    ),
    keepRaw(store, root, walk.exact ? names : []),
    keepingCrlf(readable, root, tracked).then((kept) => keepRaw(store, root, kept)),
  ]);
  for (const [at, { entry, file }] of toHash.entries()) {
    entry.oid = unconverted.get(file) ?? fileIds[at]!;
  }
  for (const [at, { entry }] of links.entries()) entry.oid = linkIds[at]!;

  const dirty = files
    .filter(({ committed, disk }) => !sameEntry(committed, disk))
    .map((file) => ({ ...file, raw: raw.get(file.path) }));
  const { head, ignored, branch } = status;
  const unreadable = status.unreadable.length ? status.unreadable : undefined;
  const staged = onlyStaged(status, files);
  return { tree: { prefix, head, dirty, ignored, staged, unreadable }, branch };
}

/** The mode that git would record. The executable bit counts only where `core.fileMode` is on. */
function modeReader(root: string): (suspect: Suspect, stat: Stats) => Promise<string> {
  let setting: Promise<string | undefined> | undefined;
  return async ({ mode }, stat) => {
    if (mode && mode !== MODE.absent) return mode;
    if (!(stat.mode & 0o100)) return MODE.file;
    setting ??= askGit(root, ['config', '--type=bool', 'core.fileMode']);
    return (await setting) === 'false' ? MODE.file : MODE.executable;
  };
}

/** A conflict that someone has resolved by hand is their work, staged or not. */
function partInMerge(suspect: Suspect, file: string, isMerging: boolean): DirtyFile['merging'] {
  if (suspect.isUnmerged && /^<{7} /m.test(textIfFile(file))) return 'conflicted';
  return suspect.isUnmerged || (isMerging && suspect.staged !== undefined) ? 'staged' : undefined;
}

/** The staged versions that are neither committed nor on disk, and so exist only in the index. */
function onlyStaged({ suspects }: Status, files: DirtyFile[]): Tree['staged'] {
  const staged = files.flatMap(({ path: name, committed, disk }) => {
    const { indexed = null, staged: asOnDisk } = suspects.get(name)!;
    const isElsewhere = asOnDisk || sameEntry(indexed, committed) || sameEntry(indexed, disk);
    return hasContent(indexed) && !isElsewhere
      ? { path: name, before: committed, after: indexed }
      : [];
  });
  return staged.length ? staged : undefined;
}
