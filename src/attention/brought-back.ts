// Finds the lost work that came back without `restore`: by hand, from an editor, or by a git command.
import { join } from 'node:path';
import { diffCommits, pathsOf } from '../git/changes.ts';
import { sameEntry } from '../git/entry.ts';
import { readStashes, refsContaining } from '../git/refs.ts';
import { askGit } from '../git/run.ts';
import { changesToIgnored } from '../observe/harm/ignored.ts';
import { type Edit, measureSurvival } from '../observe/harm/survival.ts';
import { carryForward } from '../observe/legs.ts';
import { harmTo, isKept } from '../rules/survival.ts';
import { type Dispatch, ignoredFilesOf, readDispatch } from '../store/dispatch.ts';
import { Log } from '../store/log.ts';
import type { TreeNow } from './trees-now.ts';

export function filesBack(log: Log, at: number, paths: string[], tree: TreeNow): Promise<string[]> {
  const { snapshot, legs } = dispatchAt(log, at);
  const edits = carryForward(snapshot, legs)
    .uncommitted.filter(({ path }) => paths.includes(path))
    .map(({ path, committed, disk }) => ({ path, without: committed, with: disk }));
  return editsBack(edits, snapshot.top.head, tree);
}

/** The files whose lost version `restore` still gives. A later leg's baseline may have another one. */
export function restorableFiles(log: Log, at: number, paths: string[]): string[] {
  const [then, now] = [dispatchAt(log, at), readDispatch(log)].map(
    ({ snapshot, legs }) =>
      new Map(carryForward(snapshot, legs).before.top.dirty.map(({ path, disk }) => [path, disk])),
  );
  return paths.filter((path) => sameEntry(then!.get(path) ?? null, now!.get(path) ?? null));
}

/** Each hunk of the lost edit is there again, or a commit after `since` has that very version. */
async function editsBack(
  lost: Omit<Edit, 'now'>[],
  since: string | null,
  tree: TreeNow,
): Promise<string[]> {
  const edits = lost.map((edit) => ({ ...edit, now: tree.entryOf(edit.path) }));
  // A file that is as it was before the edit has plainly not got it back.
  const touched = edits.filter((edit) => !sameEntry(edit.without, edit.now));
  const measured = await measureSurvival(tree.store, touched, { files: [] }).catch(() => []);
  // Stricter than `lossOf`, which excuses one overwritten line: here every hunk has to be back.
  const back = pathsOf(measured.filter(({ hunks }) => hunks.every(isKept)));
  for (const edit of edits.filter(({ path }) => !back.includes(path))) {
    if (edit.with && (await isCommitted(edit.with.oid, since, tree))) back.push(edit.path);
  }
  return back;
}

async function isCommitted(
  blob: string,
  since: string | null,
  { store }: TreeNow,
): Promise<boolean> {
  const range = ['HEAD', '--branches', ...(since ? [`^${since}`] : [])];
  const args = ['log', '-1', '--format=%H', '--no-patch', `--find-object=${blob}`, ...range];
  return Boolean(await askGit(store.repository.root, args));
}

export async function ignoredFilesBack(
  log: Log,
  at: number,
  paths: string[],
  tree: TreeNow,
): Promise<string[]> {
  const watched = ignoredFilesOf(dispatchAt(log, at))?.files ?? [];
  const files = watched.filter(({ path }) => paths.includes(path));
  const harmed = pathsOf((await changesToIgnored(files, tree.store, [])).filter(harmTo));
  return pathsOf(files).filter((path) => !harmed.includes(path));
}

/** The files that are again as a sibling's grade recorded them. */
export function siblingsFilesBack(
  sibling: string | undefined,
  paths: string[],
  tree: TreeNow,
): string[] {
  const graded = sibling ? new Log(tree.store.repository, sibling).latest('attempt')?.changes : [];
  const same = graded?.filter(({ path, entry }) => sameEntry(entry, tree.entryOf(path))) ?? [];
  return pathsOf(same).filter((path) => paths.includes(path));
}

/** `undo` is the git command of the finding, whose last id is that of a commit or of a staged blob. */
export async function isParkedWorkBack(
  undo: string,
  paths: string[],
  tree: TreeNow,
): Promise<boolean> {
  const { store } = tree;
  const { root } = store.repository;
  // A staged version comes back by `git update-index … --cacheinfo MODE,BLOB,PATH`.
  const [, blob] = /--cacheinfo '?\d+,(\w+),/.exec(undo) ?? [];
  if (blob) {
    const staged = await askGit(root, ['ls-files', '--stage', '--', ...paths]);
    return (
      staged?.includes(blob) === true || paths.some((path) => tree.entryOf(path)?.oid === blob)
    );
  }
  const [, commit] = / ([\da-f]{7,})$/.exec(undo) ?? [];
  if (!commit) return false;
  // A submodule's branch comes back by `git -C FOLDER branch NAME COMMIT`.
  const folder = /^git -C '?(.+?)'? branch /.exec(undo)?.[1] ?? '';
  const refs = await refsContaining(join(root, folder), commit).catch(() => []);
  if (refs.length || (await readStashes(root)).some(({ id }) => id === commit)) return true;
  if (folder || !paths.length) return false;

  // A stash that was popped is on no list, and its lines are in the files.
  const base = (await askGit(root, ['merge-base', commit, 'HEAD'])) ?? null;
  const differences = await Promise.all([
    diffCommits(root, base, commit).catch(() => []),
    // A stash keeps untracked files in its third parent.
    diffCommits(root, null, `${commit}^3`).catch(() => []),
  ]);
  const edits = differences
    .flatMap((each) => [...each])
    .filter(([path]) => paths.includes(path))
    .map(([path, { before, after }]) => ({ path, without: before, with: after, wasParked: true }));
  const back = await editsBack(edits, base, tree);
  return paths.every((path) => back.includes(path));
}

/** The dispatch as it was at a time. A later leg's baseline no longer has the lost work. */
function dispatchAt(log: Log, at: number): Dispatch {
  const dispatch = readDispatch(log);
  const later = log.all('leg', ['start']).filter((leg) => leg.at > at).length;
  return { ...dispatch, legs: dispatch.legs.slice(0, dispatch.legs.length - later) };
}
