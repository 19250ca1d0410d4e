import path from 'node:path';
import type { FileState } from '../contract/dispatch.ts';
import type { Entry, Snapshot, Tree } from '../contract/snapshot.ts';
import { lookAt } from '../system/files.ts';
import { covers, hasContent, isStatOnly, MODE, sameEntry, statId, toEntry } from './entry.ts';
import { isObjectId } from './objects.ts';
import { git, records } from './run.ts';
import { cleanTree, dirtyFilesOf, treeAt } from './snapshot.ts';

export type ChangeKind = 'created' | 'edited' | 'deleted';

export interface Difference {
  before: Entry;
  after: Entry;
}

export interface Change extends Difference {
  path: string;
  kind: ChangeKind;
  /** The submodule or nested repository that the file lies in. */
  inside?: string;
}

/** The flags with which `diff-tree` and `diff-index` print what `parseRawDiff` reads. */
export const RAW_DIFF_FLAGS = ['-r', '-z', '--no-renames', '--ignore-submodules=none'];

export function changeOf(path: string, before: Entry, after: Entry): Change {
  return { path, kind: !before ? 'created' : after ? 'edited' : 'deleted', before, after };
}

/** Whether git has the content of both sides, to count lines or make a patch from. */
export function isDiffable({ before, after, inside }: Change): boolean {
  return !inside && [before, after].every((entry) => !entry || hasContent(entry));
}

/** A rename is a deletion and a creation. */
export function mayHoldRename(changes: Change[]): boolean {
  return ['created', 'deleted'].every((kind) => changes.some((each) => each.kind === kind));
}

/** Every path whose content, mode or existence differs between two snapshots of one worktree. */
export async function changesBetween(
  root: string,
  from: Snapshot,
  to: Snapshot,
): Promise<Change[]> {
  const nested = [...from.nested, ...to.nested];

  async function compare(older: Tree, newer: Tree, inside?: string): Promise<Change[]> {
    const { prefix } = newer;
    const folder = path.join(root, prefix);
    const differences = await possibleDifferences(folder, older, newer);
    for (const tree of nested) {
      // A submodule with edits in it may still point at the same commit.
      const name = tree.prefix.slice(prefix.length, -1);
      if (!isChildOf(tree, prefix, nested) || differences.has(name)) continue;
      const pointer = { mode: MODE.gitlink, oid: tree.head ?? 'unborn' };
      differences.set(name, { before: pointer, after: pointer });
    }

    const wasIgnored = new Set(older.ignored);
    const untracked = new Set(pathsOf(newer.dirty.filter(({ committed }) => !committed)));
    const unreadable = new Set([older, newer].flatMap((tree) => tree.unreadable ?? []));
    const changes: Change[] = [];
    for (const [name, { before, after }] of differences) {
      const file = path.join(folder, name);
      if (after?.mode === MODE.gitlink && lookAt(path.join(file, '.git'))) {
        const inner = `${prefix}${name}/`;
        const was = treeAt(from, inner) ?? cleanTree(inner, commitOf(before));
        const now = treeAt(to, inner) ?? cleanTree(inner, commitOf(after));
        changes.push(...(await compare(was, now, inside ?? name)));
      } else if (before?.mode === MODE.gitlink) {
        changes.push(...goneWithRepository(`${prefix}${name}/`, inside ?? name));
      }
      if (sameEntry(before, after)) continue;
      // Committing a file that was too large to hash gives it an id, but does not change it.
      if (after && isStatOnly(before) && !isStatOnly(after) && before?.oid === statIdOf(file)) {
        continue;
      }
      // An old, ignored file is not created by dropping its ignore rule, unless it is committed too.
      const wasHidden = !before && covers(wasIgnored, name) && untracked.has(name);
      if (wasHidden && (lookAt(file)?.ctimeMs ?? 0) < from.taken_at) continue;
      if (covers(unreadable, name)) continue;
      changes.push({ ...changeOf(prefix + name, before, after), inside });
    }
    return changes;
  }
  /** The uncommitted files of a submodule that was emptied or removed. */
  function goneWithRepository(prefix: string, inside: string): Change[] {
    return dirtyFilesOf(from)
      .filter(({ path: name, disk }) => disk && name.startsWith(prefix))
      .filter(({ path: name }) => !lookAt(path.join(root, name)))
      .map(({ path: name, disk }) => ({ ...changeOf(name, disk, null), inside }));
  }

  const changes = await compare(from.top, to.top);
  return changes.sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** The files that differ between two commits. `null` is the empty tree of an unborn branch. */
export async function diffCommits(
  root: string,
  from: string | null,
  to: string | null,
): Promise<Map<string, Difference>> {
  if (from === to) return new Map();
  const trees = [from ?? (await emptyTree(root)), to ?? (await emptyTree(root))];
  return parseRawDiff(await git(root, ['diff-tree', ...RAW_DIFF_FLAGS, ...trees, '--']));
}

export async function emptyTree(root: string): Promise<string> {
  return (await git(root, ['hash-object', '-t', 'tree', '--stdin'], { input: '' })).trim();
}

/** Reads `:OLDMODE NEWMODE OLDID NEWID STATUS`, NUL, the path and NUL, for each file. */
export function parseRawDiff(output: string): Map<string, Difference> {
  const differences = new Map<string, Difference>();
  const fields = records(output, '\0');
  for (let at = 0; at < fields.length; at += 2) {
    const [oldMode, newMode, oldId, newId] = fields[at]!.slice(1).split(' ');
    differences.set(fields[at + 1]!, {
      before: toEntry(oldMode, oldId),
      after: toEntry(newMode, newId),
    });
  }
  return differences;
}

/** The paths that may differ: those that the two commits differ in, and each tree's dirty files. */
async function possibleDifferences(
  folder: string,
  older: Tree,
  newer: Tree,
): Promise<Map<string, Difference>> {
  const differences = await diffCommits(folder, older.head, newer.head);
  for (const { path: name, committed, disk } of older.dirty) {
    const known = differences.get(name);
    differences.set(name, { before: disk, after: known ? known.after : committed });
  }
  for (const { path: name, committed, disk } of newer.dirty) {
    const known = differences.get(name);
    differences.set(name, { before: known ? known.before : committed, after: disk });
  }
  return differences;
}

/** Whether a nested repository lies in the one at `prefix`, with no other between them. */
function isChildOf(tree: Tree, prefix: string, all: Tree[]): boolean {
  const isBelow = (inner: string, outer: string): boolean =>
    inner !== outer && inner.startsWith(outer);
  return (
    isBelow(tree.prefix, prefix) &&
    !all.some((other) => isBelow(other.prefix, prefix) && isBelow(tree.prefix, other.prefix))
  );
}

function commitOf(entry: Entry): string | null {
  return entry?.mode === MODE.gitlink && isObjectId(entry.oid) ? entry.oid : null;
}

function statIdOf(file: string): string | undefined {
  const stat = lookAt(file);
  return stat && statId(stat);
}

/** Whether a change left its file exactly as recorded. */
export function stateMatcher(states: FileState[]): (change: Change) => boolean {
  const entries = new Map(states.map(({ path, entry }) => [path, entry]));
  return ({ path, after }) => entries.has(path) && sameEntry(entries.get(path) ?? null, after);
}

export function pathsOf(items: { path: string }[]): string[] {
  return items.map(({ path }) => path);
}

/** Each file as its change left it. */
export function statesAfter(changes: Change[]): FileState[] {
  return changes.map(({ path, after }) => ({ path, entry: after }));
}
