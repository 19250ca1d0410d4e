// Looks up each path of the report's file lists.
import path from 'node:path';
import type { PathMatcher } from '../../contract/fence.ts';
import type { Report } from '../../contract/report.ts';
import { type Change, pathsOf } from '../../git/changes.ts';
import { logCommits } from '../../git/commits.ts';
import { covers, MODE } from '../../git/entry.ts';
import { ignoredEntriesOf } from '../../git/ignored.ts';
import { askGit, records } from '../../git/run.ts';
import { filesOfSnapshot } from '../../git/snapshot-files.ts';
import { unreadableIn } from '../../git/snapshot.ts';
import { lookAt } from '../../system/files.ts';
import {
  foldCase,
  ignoresCase,
  isRespeltSince,
  pathKeyIn,
  spellingOnDisk,
} from '../../system/letter-case.ts';
import { insideRoot } from '../../system/paths.ts';
import { foldersAbove } from '../../text/folders.ts';
import type { Comparison } from '../comparison.ts';
import type { Observed } from '../observe.ts';
import { speller, spellingsOf } from './spellings.ts';

type FileList = 'files_created' | 'files_edited' | 'files_deleted';

export interface ListedPath {
  list: FileList;
  /** Relative to the worktree root or, if it lies outside, as typed. */
  path: string;
  /** The same in the report's own letter case, where it lies inside. */
  spelling?: string;
  /** The changes that this entry stands for. A new folder or a submodule has several. */
  changes: Change[];
  state:
    | 'changed'
    /** Changed in another leg or in the commit being amended, though not against the baseline. */
    | 'changed-earlier'
    | 'unchanged'
    | 'absent'
    | 'outside'
    /** A folder that existed before and still does, which says nothing about its files. */
    | 'folder'
    /** Ignored by git, and written or removed since the baseline. */
    | 'ignored-changed'
    /** Ignored by git, with nothing to compare it to. */
    | 'ignored-unknown'
    | 'unreadable'
    /** Renamed by letter case alone, on a disk where git does not see that. */
    | 'respelt'
    /** Changed by a commit on a branch that is not checked out. */
    | 'other-branch'
    /** Unchanged since an inferred baseline, but changed by a commit shortly before it. */
    | 'earlier-commit';
}

/** How far back an agent's earlier commits are looked for, when the baseline is inferred. */
const EARLIER_COMMITS = ['-20', '--first-parent', '--min-parents=1', '--since=12.hours.ago'];

export async function lookUpListedPaths(
  { comparison, changes, gitState }: Observed,
  report: Report | undefined,
): Promise<ListedPath[]> {
  if (!report) return [];
  const { files_created, files_edited, files_deleted = [] } = report.results;
  const lists: [FileList, string[]][] = [
    ['files_created', files_created],
    ['files_edited', files_edited],
    ['files_deleted', [...files_deleted, ...(report.files_deleted ?? [])]],
  ];
  const lookUp = pathLookUp(comparison, changes);
  const listed = lists.flatMap(([list, paths]) => {
    const entries = paths.map((typed) => lookUp(list, typed));
    return [...new Map(entries.map((entry) => [entry.path, entry])).values()];
  });
  await noteRenamesByCase(comparison, listed);
  await acceptNewFolders(comparison, listed);
  await excuseEarlierCommits(comparison, listed);
  const unreadable = unreadableIn(comparison.before, comparison.now);
  const elsewhere = new Set(gitState.leftBehind.flatMap(({ paths }) => paths));
  for (const entry of listed.filter(({ state }) => state === 'unchanged' || state === 'absent')) {
    if (covers(unreadable, entry.path)) entry.state = 'unreadable';
    else if (elsewhere.has(entry.path)) entry.state = 'other-branch';
  }
  return listed;
}

/** The changed paths that the lists account for. */
export function coveredBy(listed: ListedPath[], ignored: Change[]): Set<string> {
  // A folder can stand for the ignored files that went with it.
  const named = new Set(
    listed.flatMap(({ list, path }) => (list === 'files_deleted' ? [path, `${path}/`] : path)),
  );
  const changes = listed.flatMap((entry) => (entry.state === 'changed' ? entry.changes : []));
  // Naming a file in a submodule also accounts for the submodule's own entry.
  const paths = changes.flatMap(({ path, inside }) => (inside ? [path, inside] : [path]));
  return new Set([...paths, ...pathsOf(ignored).filter((path) => covers(named, path))]);
}

/** Whether `not_mine` names a path, or a folder above it. */
export function disownedMatcher(root: string, notMine: string[] = []): PathMatcher {
  const names = notMine.flatMap(spellingsOf).flatMap((name) => insideRoot(root, name) ?? []);
  const keyOf = pathKeyIn(root);
  const paths = new Set(names.flatMap((name) => [name, `${name}/`]).map(keyOf));
  return (file) => covers(paths, keyOf(file));
}

function pathLookUp(
  comparison: Comparison,
  changes: Change[],
): (list: FileList, typed: string) => ListedPath {
  // macOS decomposes accents in names, and a model types them composed.
  const byPath = new Map(changes.map((change) => [change.path.normalize(), change]));
  const byFolder = new Map<string, Change[]>();
  for (const change of changes) {
    for (const folder of foldersAbove(change.path)) {
      const below = byFolder.get(folder) ?? [];
      below.push(change);
      byFolder.set(folder, below);
    }
  }
  const wasIgnored = new Set(ignoredEntriesOf(comparison.before));
  const stateIfIgnored = ignoredLookUp(comparison, wasIgnored);
  const { root, legs, amended = [] } = comparison;
  const changedEarlier = new Set([
    ...amended,
    ...(legs ? [...legs.last.keys(), ...legs.overwritten] : []),
  ]);
  const known = [
    ...changedEarlier,
    ...[...byFolder.keys()].map((folder) => folder.slice(0, -1)),
    // Existing files come last and win: after `a.js` became `A.js`, a typed `A.JS` means `A.js`.
    ...pathsOf(changes.toSorted((a, b) => Number(a.after !== null) - Number(b.after !== null))),
  ];
  const asKnown = speller(known, pathKeyIn(root));

  function lookUp(list: FileList, spelling: string): ListedPath {
    const inside = byPath.has(spelling) ? spelling : insideRoot(root, spelling);
    if (inside === undefined) return { list, path: spelling, changes: [], state: 'outside' };
    return { ...lookUpInside(list, inside), spelling: inside };
  }

  function lookUpInside(list: FileList, inside: string): ListedPath {
    const name = asKnown(inside) ?? spellingOnDisk(root, inside);
    const change = byPath.get(name.normalize());
    const below = byFolder.get(`${name}/`) ?? [];
    const isRepository = below[0]?.inside === name || change?.after?.mode === MODE.gitlink;
    if (change || isRepository) {
      const all = [...(change ? [change] : []), ...(isRepository ? below : [])];
      return { list, path: change?.path ?? name, changes: all, state: 'changed' };
    }
    if (changedEarlier.has(name)) {
      return { list, path: name, changes: [], state: 'changed-earlier' };
    }
    const stat = lookAt(path.join(root, name));
    if (below.length || name === '') {
      // After `git mv docs Docs`, a disk that ignores case still finds the folder by its old name.
      const isGone = !stat || (list === 'files_deleted' && spellingOnDisk(root, name) !== name);
      return { list, path: name || '.', changes: below, state: isGone ? 'changed' : 'folder' };
    }
    if (list === 'files_deleted' && name !== inside && wasIgnored.has(inside)) {
      // As after `mv .env .ENV`.
      return { list, path: inside, changes: [], state: 'ignored-changed' };
    }
    const state = stateIfIgnored(list, name) ?? (stat ? 'unchanged' : 'absent');
    return { list, path: name, changes: [], state };
  }

  return (list, typed) => {
    const readings = spellingsOf(typed).map((spelling) => lookUp(list, spelling));
    return readings.find(({ state }) => state !== 'absent') ?? readings[0]!;
  };
}

/** Git has no record of an ignored file, so its change time has to tell whether it was written. */
function ignoredLookUp(
  comparison: Comparison,
  before: Set<string>,
): (list: FileList, name: string) => ListedPath['state'] | undefined {
  const now = new Set([...ignoredEntriesOf(comparison.now), '.git/']);
  const since = comparison.before.taken_at;

  return (list, name) => {
    const stat = lookAt(path.join(comparison.root, name));
    if (stat) {
      if (!covers(now, `${name}/`) && !now.has(name)) return undefined;
      if (list === 'files_deleted') return 'unchanged';
      if (!since) return 'ignored-unknown';
      return stat.ctimeMs > since ? 'ignored-changed' : 'unchanged';
    }
    if (list !== 'files_deleted') return undefined;
    if (before.has(name) || before.has(`${name}/`)) return 'ignored-changed';
    // With no snapshot, an untracked file that was deleted leaves no trace either.
    return !since || covers(before, name) ? 'ignored-unknown' : undefined;
  };
}

/** After a plain `mv button.js Button.js`, git goes on calling the file `button.js`. */
async function noteRenamesByCase(comparison: Comparison, listed: ListedPath[]): Promise<void> {
  const { root, before, now } = comparison;
  const doubted = listed.filter(
    ({ state, list, changes: [change] }) =>
      state === 'unchanged' ||
      state === 'folder' ||
      (state === 'changed' && list === 'files_deleted' && change?.kind === 'edited'),
  );
  if (!doubted.length || !ignoresCase(root)) return;
  const files = [...(await filesOfSnapshot(root, now)).keys()];
  const folders = [...new Set(files.flatMap(foldersAbove))].map((name) => name.slice(0, -1));
  const asInGit = speller([...folders, ...files], foldCase);
  const isListed = (name: string, asDeleted: boolean): boolean =>
    listed.some(
      ({ list, spelling }) => spelling === name && asDeleted === (list === 'files_deleted'),
    );

  for (const entry of doubted) {
    const inGit = asInGit(entry.path);
    const onDisk = inGit && spellingOnDisk(root, inGit);
    if (!inGit || !onDisk || onDisk === inGit) continue;
    const areBothListed = isListed(inGit, true) && isListed(onDisk, false);
    // Any new file changes a folder's time, so by itself only a file's own new name counts.
    const isNewName =
      entry.list !== 'files_deleted' &&
      entry.state !== 'folder' &&
      !onDisk.endsWith(path.posix.basename(inGit)) &&
      isRespeltSince(root, inGit, before.taken_at);
    if (areBothListed || isNewName) entry.state = 'respelt';
  }
}

/** A folder may stand for its files only if all of it is new. */
async function acceptNewFolders(comparison: Comparison, listed: ListedPath[]): Promise<void> {
  const folders = listed.filter(({ state, path }) => state === 'folder' && path !== '.');
  if (!folders.length) return;
  const { head, dirty } = comparison.before.top;
  const names = folders.map((folder) => folder.path);
  const tracked = head
    ? await askGit(comparison.root, ['ls-tree', '-rd', '-z', '--name-only', head, '--', ...names])
    : '';
  const old = new Set([
    ...records(tracked, '\0').map((name) => `${name}/`),
    ...dirty.flatMap((file) => foldersAbove(file.path)),
  ]);
  for (const folder of folders) if (!old.has(`${folder.path}/`)) folder.state = 'changed';
}

/** A report names only its last commit, and the inferred baseline is that commit's parent. */
async function excuseEarlierCommits(comparison: Comparison, listed: ListedPath[]): Promise<void> {
  const { source, commit } = comparison.baseline;
  const doubted = listed.filter(
    ({ state, list }) => state === 'unchanged' && list !== 'files_deleted',
  );
  if (source !== 'commit-parent' || !commit || !doubted.length) return;
  const earlier = await logCommits(comparison.root, ...EARLIER_COMMITS, commit);
  const touched = new Set(earlier.flatMap(({ paths }) => paths));
  for (const entry of doubted) if (touched.has(entry.path)) entry.state = 'earlier-commit';
}
