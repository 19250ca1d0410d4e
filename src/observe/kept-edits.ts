import { DirtyFile } from '../contract/snapshot.ts';
import { pathsOf } from '../git/changes.ts';
import { hasContent, sameEntry } from '../git/entry.ts';
import { lineDelta, sameDelta } from '../git/line-delta.ts';
import { readBlobs } from '../git/objects.ts';
import type { Comparison } from './comparison.ts';

/**
 * Files with new committed content, and the same uncommitted edit on top as at the baseline.
 * `git add -p` and `git pull --autostash` leave a file so.
 */
export async function observeKeptEdits({
  store,
  uncommitted,
  now,
}: Comparison): Promise<Set<string>> {
  const before = new Map(uncommitted.map((file) => [file.path, file]));
  const pairs = now.top.dirty.flatMap(({ path, committed, disk }) => {
    const then = before.get(path);
    if (!then || sameEntry(then.committed, committed)) return [];
    const entries = [then.committed, then.disk, committed, disk];
    return entries.every(hasContent) ? [{ path, ids: entries.map(({ oid }) => oid) }] : [];
  });
  const blobs = await readBlobs(
    store,
    pairs.flatMap(({ ids }) => ids),
  );
  const kept = pairs.filter(({ ids }) => {
    const [oldCommitted, oldDisk, committed, disk] = ids.map((id) => blobs.get(id));
    return sameDelta(lineDelta(oldCommitted, oldDisk), lineDelta(committed, disk));
  });
  return new Set([...pathsOf(kept), ...renamedWithEdits(uncommitted, now.top.dirty)]);
}

/** Both names of each file whose renaming was committed, while its edits stayed uncommitted. */
function renamedWithEdits(before: DirtyFile[], now: DirtyFile[]): string[] {
  const versionsOf = ({ committed, disk }: DirtyFile): string => `${committed?.oid} ${disk?.oid}`;
  const stillDirty = new Set(pathsOf(now));
  const gone = before.filter(
    ({ path, committed, disk }) => committed && disk && !stillDirty.has(path),
  );
  const oldNames = new Map(gone.map((file) => [versionsOf(file), file.path]));
  return now.flatMap((file) => {
    const oldName = oldNames.get(versionsOf(file));
    return oldName === undefined ? [] : [oldName, file.path];
  });
}
