// Removes folders of ours that a check has run in. Go's module cache, for one, is left read-only.
import { chmodSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { lookAt } from './files.ts';

const OWNER_MAY_ALL = 0o700;

export function removeFolder(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch {
    unlockFolders(folder);
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Links are not followed and files keep their mode, since either may be shared with the user. */
export function unlockFolders(top: string): void {
  const folders = [top];
  for (const folder of folders) {
    const stat = lookAt(folder);
    if (!stat?.isDirectory()) continue;
    try {
      if (~stat.mode & OWNER_MAY_ALL) chmodSync(folder, stat.mode | OWNER_MAY_ALL);
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        if (entry.isDirectory()) folders.push(path.join(folder, entry.name));
      }
    } catch {
      // Another user's folder, as a container leaves. The removal that follows names it.
    }
  }
}
