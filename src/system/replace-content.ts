// Replaces a file of the user's by a draft that has its owner and mode.
import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  fchmodSync,
  fchownSync,
  fstatSync,
  fsyncSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { errnoOf, ReturnslipError } from '../contract/errors.ts';
import { lookAt, permissionsOf } from './files.ts';
import { realPath } from './paths.ts';
import { draftBeside } from './random-name.ts';
import { openToFlush, renameOver } from './replace-file.ts';

const SETGID = 0o2000;

/** Writes by rename, so that a kill or a full disk cannot cut the file short. A link is followed. */
export function replaceContent(name: string, content: string | Buffer): void {
  if (!existsSync(name)) return writeFileSync(name, content);
  const file = realPath(name);
  requireWritable(file);
  const replaced = statSync(file);
  const draft = draftBeside(file);
  try {
    writeFileSync(draft, content, { mode: 0o600 });
    settleDraft(draft, file, { replaced, permissions: permissionsOf(replaced) });
    renameOver(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** A rename would replace even a read-only file, and needs the folder for its draft. */
function requireWritable(file: string): void {
  for (const each of [file, path.dirname(file)]) {
    try {
      accessSync(each, constants.W_OK);
    } catch (error) {
      const problem = `cannot write ${each} (${errnoOf(error)}). Make it writable, and try again.`;
      throw new ReturnslipError('input', problem);
    }
  }
}

/** Gives a draft the owner and mode that it needs at `file`, and flushes it to the disk. */
export function settleDraft(
  draft: string,
  file: string,
  { replaced, permissions }: { replaced?: Stats; permissions?: number },
): void {
  const descriptor = openToFlush(draft);
  try {
    // The draft's own mode, from the umask, is kept only for a new file of unknown permissions.
    const mode = permissions ?? permissionsOf(fstatSync(descriptor));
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
