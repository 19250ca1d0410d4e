// The stat data of a tree's ignored files. Dependencies and build output can decide a check's result.
import { readdirSync, type Stats } from 'node:fs';
import path from 'node:path';
import { errnoOf } from '../contract/errors.ts';
import { isHostState } from '../contract/host-traces.ts';
import { LIMITS } from '../contract/limits.ts';
import type { Snapshot } from '../contract/snapshot.ts';
import { ECOSYSTEMS } from '../ecosystems/index.ts';
import { ignoredEntriesOf } from '../git/ignored.ts';
import { decidesNoResult, IN_LOG_OR_EDITOR_FOLDER } from '../git/tool-output.ts';
import { lookAt } from '../system/files.ts';
import { realPath } from '../system/paths.ts';
import { digest } from '../text/digest.ts';

/** Maps each path to a stamp that changes with every write. A folder's path ends with a slash. */
export type IgnoredState = Map<string, string>;

/** Nothing if there are too many files to look at, or some cannot be listed. */
export function readIgnored(root: string, snapshot: Snapshot): IgnoredState | undefined {
  const entries = ignoredEntriesOf(snapshot)
    .filter((name) => !isHostState(name) && !IN_LOG_OR_EDITOR_FOLDER.test(name))
    .map((name) => name.replace(/\/$/, ''));
  const queue = [...entries.sort(), ...packagesOutside(root)];
  const state: IgnoredState = new Map();
  const followed = new Set<string>();
  for (const name of queue) {
    if (queue.length > LIMITS.ignoredFilesForReuse) return undefined;
    const file = path.isAbsolute(name) ? name : `${root}/${name}`;
    let stat = lookAt(file);
    if (decidesNoResult(stat?.isDirectory() ? `${name}/` : name)) continue;
    const isLink = stat?.isSymbolicLink();
    if (isLink) {
      // Links lead to shared settings, to another worktree's packages, and to `npm link`ed ones.
      const target = realPath(file);
      state.set(name, target);
      if (isWithin(root, target) || followed.has(target)) continue;
      followed.add(target);
      stat = lookAt(target);
    }
    if (stat?.isDirectory()) {
      const names = listFolder(file);
      if (!names) return undefined;
      state.set(`${name}/`, '');
      // Another worktree is no part of this one.
      if (names.includes('.git') && isWorktree(file) && !isLink) continue;
      for (const inner of names) if (inner !== '.git') queue.push(`${name}/${inner}`);
    } else if (stat) state.set(name, stampOf(stat));
  }
  return state;
}

/** The paths that were written, made or removed. */
export function differences(before: IgnoredState, after: IgnoredState): string[] {
  const changed: string[] = [];
  for (const [name, stamp] of after) if (before.get(name) !== stamp) changed.push(name);
  for (const name of before.keys()) if (!after.has(name)) changed.push(name);
  return changed;
}

export function digestOfFiles(state: IgnoredState, counts: (name: string) => boolean): string {
  const lines: string[] = [];
  for (const [name, stamp] of state) if (counts(name)) lines.push(`${name}\0${stamp}`);
  return digest(lines.sort().join('\0'));
}

/** Package managers set a file's modification time back, and nobody can do so with `ctime`. */
function stampOf({ size, mtimeMs, ctimeMs }: Stats): string {
  return `${size} ${mtimeMs} ${ctimeMs}`;
}

/** Folders of packages outside the tree, such as an active virtual environment. */
function packagesOutside(root: string): string[] {
  const folders = ECOSYSTEMS.flatMap((ecosystem) => ecosystem.packagesOutside?.(root) ?? []);
  return folders.filter((folder) => !isWithin(root, folder));
}

function isWithin(root: string, file: string): boolean {
  return (file + path.sep).startsWith(root + path.sep);
}

function isWorktree(folder: string): boolean {
  return lookAt(path.join(folder, '.git'))?.isFile() === true;
}

/** Empty if the folder has just gone, and nothing if it cannot be read. */
function listFolder(folder: string): string[] | undefined {
  try {
    return readdirSync(folder).sort();
  } catch (error) {
    return errnoOf(error) === 'ENOENT' ? [] : undefined;
  }
}
