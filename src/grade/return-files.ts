import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Snapshot } from '../contract/snapshot.ts';
import { lookAt } from '../system/files.ts';
import { insideRoot } from '../system/paths.ts';

/** The files in the worktree that hold the return itself. Such a file is nobody's change. */
export function returnFilesIn(
  root: string,
  now: Snapshot,
  { returnFile, returnText }: { returnFile?: string; returnText?: string },
): string[] {
  if (returnFile) {
    const inside = insideRoot(root, returnFile);
    return inside === undefined ? [] : [inside];
  }
  if (!returnText) return [];
  // A return that was piped in is known only by its content.
  const bytes = Buffer.from(returnText);
  return now.top.dirty.flatMap(({ path: name, committed }) => {
    const file = path.join(root, name);
    const stat = committed ? undefined : lookAt(file);
    const isSame = stat?.isFile() && stat.size === bytes.length && readFileSync(file).equals(bytes);
    return isSame ? name : [];
  });
}
