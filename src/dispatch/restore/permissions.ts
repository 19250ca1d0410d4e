// Who may read and run a file that the writer replaces.
import { lstatSync, type Stats } from 'node:fs';
import { MODE } from '../../git/entry.ts';
import { permissionsOf } from '../../system/files.ts';
import { settleDraft } from '../../system/replace-content.ts';
import type { Version } from './versions.ts';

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

/** Makes the draft of a version ready to be renamed to `file`. A link needs nothing. */
export function settleVersion(draft: string, version: Version, file: string, now?: Stats): void {
  if (lstatSync(draft).isSymbolicLink()) return;
  const replaced = now?.isFile() ? now : undefined;
  settleDraft(draft, file, { replaced, permissions: permissionsFor(version, replaced) });
}
