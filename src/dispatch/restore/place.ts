// The only steps that change the user's tree. Each file changes by one rename or one unlink.
import { accessSync, constants, cpSync, mkdirSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { errnoOf } from '../../contract/errors.ts';
import { lookAt, namesIn } from '../../system/files.ts';
import { isTakenByOther } from '../../system/letter-case.ts';
import { draftBeside } from '../../system/random-name.ts';
import { foldersAbove } from '../../text/folders.ts';
import { CHANGED_MEANWHILE, fileAt, fingerprintAt, whatBlocks } from './current.ts';
import type { Drafted } from './draft.ts';
import { settleVersion } from './permissions.ts';
import type { Replacement } from './undo.ts';
import type { Version } from './versions.ts';

/** Throws if a version cannot be put in place, even once the files in `removed` are gone. */
export function requireRoom(root: string, version: Version, removed?: Set<string>): void {
  const reason = version.entry && whatBlocks(root, version.path, removed);
  if (reason) throw new Error(reason);
  const folder = foldersAbove(version.path).findLast((each) =>
    lookAt(path.join(root, each.slice(0, -1)))?.isDirectory(),
  );
  accessSync(path.join(root, folder ?? ''), constants.W_OK);
}

export function requireUnchanged(root: string, { path: name, seen }: Replacement): void {
  if (fingerprintAt(root, name) !== seen) throw new Error(CHANGED_MEANWHILE);
}

export function putInPlace(root: string, drafted: Drafted): void {
  const { path: name, draft } = drafted;
  const file = path.join(root, name);
  if (!draft) {
    requireUnchanged(root, drafted);
    if (fileAt(root, name)) rmSync(file);
    return;
  }
  requireRoom(root, drafted);
  mkdirSync(path.dirname(file), { recursive: true });
  if (lookAt(file)?.isDirectory()) removeEmptyTree(file);
  if (isTakenByOther(root, name)) {
    throw new Error('a file has that name in another letter case. Move that away');
  }
  requireUnchanged(root, drafted);
  try {
    renameSync(draft, file);
  } catch (error) {
    if (errnoOf(error) !== 'EXDEV') throw error;
    moveAcrossDevices(root, drafted, draft);
  }
}

/** A linked worktree or a mounted folder may be on another file system than `.git`. */
function moveAcrossDevices(root: string, drafted: Drafted, draft: string): void {
  const file = path.join(root, drafted.path);
  const folder = draftBeside(file);
  const copy = path.join(folder, 'draft.tmp');
  mkdirSync(folder, { mode: 0o700 });
  try {
    cpSync(draft, copy, { verbatimSymlinks: true });
    settleVersion(copy, drafted, file, fileAt(root, drafted.path));
    requireUnchanged(root, drafted);
    renameSync(copy, file);
  } finally {
    discard(folder);
  }
}

/** Never throws: a scratch folder that stays must not hide which files were written. */
export function discard(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch {
    // `prune` sweeps the object store.
  }
}

/** Only by `rmdir`, which fails on a file that has just arrived. */
function removeEmptyTree(folder: string): void {
  for (const name of namesIn(folder)) {
    if (lookAt(path.join(folder, name))?.isDirectory()) removeEmptyTree(path.join(folder, name));
  }
  rmdirSync(folder);
}

/** As git does. But a private folder stays, since an undo would recreate it readable by others. */
export function removeEmptiedFolders(root: string, removed: string): void {
  for (const name of foldersAbove(removed).reverse()) {
    const folder = path.resolve(root, name);
    const isPrivate = (accessOfOthers(path.dirname(folder)) & ~accessOfOthers(folder)) !== 0;
    try {
      if (isPrivate || folder === process.cwd()) return;
      rmdirSync(folder);
    } catch {
      return;
    }
  }
}

/** The bits that let the group and everyone else list and enter a folder. */
function accessOfOthers(folder: string): number {
  return (lookAt(folder)?.mode ?? 0) & 0o055;
}
