// Who may read and run a file that the writer replaces.
import {
  closeSync,
  fchmodSync,
  fchownSync,
  fstatSync,
  fsyncSync,
  lstatSync,
  openSync,
  type Stats,
} from 'node:fs';
import path from 'node:path';
import { MODE } from '../../git/entry.ts';
import { lookAt, permissionsOf } from '../../system/files.ts';
import type { Version } from './versions.ts';

const SETGID = 0o2000;

/** The version's own permissions, though never more open to others than the file is now. */
export function permissionsFor({ entry, permissions }: Version, now?: Stats): number | undefined {
  if (!now) return permissions;
  const current = permissionsOf(now);
  const isRunnable = (current & 0o100) !== 0;
  const runnable = isRunnable ? current : current | ((current & 0o444) >> 2);
  if (permissions !== undefined) return permissions & (runnable | 0o700);
  if (entry?.mode === MODE.executable) return runnable;
  return isRunnable ? current & 0o666 : current;
}

/** Gives a draft the owner and mode that it needs at `file`, and flushes it to the disk. */
export function settleDraft(draft: string, version: Version, file: string, now?: Stats): void {
  if (lstatSync(draft).isSymbolicLink()) return;
  const replaced = now?.isFile() ? now : undefined;
  // Windows flushes only a file that is open for writing.
  const descriptor = openSync(draft, process.platform === 'win32' ? 'r+' : 'r');
  try {
    // The umask has its say only for a new file of unknown permissions.
    const mode = permissionsFor(version, replaced) ?? permissionsOf(fstatSync(descriptor));
    const folder = lookAt(path.dirname(file));
    const inherited = folder && folder.mode & SETGID ? { uid: -1, gid: folder.gid } : undefined;
    const owner = replaced ?? inherited;
    const hasGroup = !owner || handOver(descriptor, owner);
    // Another group gets no more than everyone does.
    fchmodSync(descriptor, hasGroup ? mode : mode & (0o707 | ((mode & 0o007) << 3)));
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Whether the file has that group afterwards. Only root may also give it to another user. */
function handOver(descriptor: number, { uid, gid }: Pick<Stats, 'uid' | 'gid'>): boolean {
  try {
    fchownSync(descriptor, process.getuid?.() === 0 ? uid : -1, gid);
    return true;
  } catch {
    return fstatSync(descriptor).gid === gid;
  }
}
