// Who may read and run a file that the writer replaces.
import {
  closeSync,
  fchmodSync,
  fchownSync,
  fstatSync,
  fsyncSync,
  lstatSync,
  type Stats,
} from 'node:fs';
import path from 'node:path';
import { MODE } from '../../git/entry.ts';
import { lookAt, permissionsOf } from '../../system/files.ts';
import { openToFlush } from '../../system/replace-file.ts';
import type { Version } from './versions.ts';

const SETGID = 0o2000;
const OWNER_EXECUTE = 0o100;

/** The version's own permissions, though never more open to others than the file is now. */
export function permissionsFor({ entry, permissions }: Version, now?: Stats): number | undefined {
  if (!now) return permissions;
  const current = permissionsOf(now);
  const isRunnable = (current & OWNER_EXECUTE) !== 0;
  // As in git, a file becomes executable for whoever may read it.
  const runnable = isRunnable ? current : current | ((current & 0o444) >> 2);
  if (permissions !== undefined) return permissions & (runnable | 0o700);
  if (entry?.mode === MODE.executable) return runnable;
  return isRunnable ? current & 0o666 : current;
}

/** Gives a draft the owner and mode that it needs at `file`, and flushes it to the disk. */
export function settleDraft(draft: string, version: Version, file: string, now?: Stats): void {
  if (lstatSync(draft).isSymbolicLink()) return;
  const replaced = now?.isFile() ? now : undefined;
  const descriptor = openToFlush(draft);
  try {
    // The draft's own mode, from the umask, is kept only for a new file of unknown permissions.
    const mode = permissionsFor(version, replaced) ?? permissionsOf(fstatSync(descriptor));
    const folder = lookAt(path.dirname(file));
    const inherited = folder && folder.mode & SETGID ? { uid: -1, gid: folder.gid } : undefined;
    const owner = replaced ?? inherited;
    const hasGroup = !owner || trySetOwner(descriptor, owner);
    // If the file could not keep its group, the new group gets no more access than everyone else.
    fchmodSync(descriptor, hasGroup ? mode : mode & (0o707 | ((mode & 0o007) << 3)));
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Sets the file's group and, for root, its user. False if the group could not be set. */
function trySetOwner(descriptor: number, { uid, gid }: Pick<Stats, 'uid' | 'gid'>): boolean {
  try {
    fchownSync(descriptor, process.getuid?.() === 0 ? uid : -1, gid);
    return true;
  } catch {
    return fstatSync(descriptor).gid === gid;
  }
}
