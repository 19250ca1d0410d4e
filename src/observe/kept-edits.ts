import type { DirtyFile } from '../contract/snapshot.ts';
import { pathsOf } from '../git/changes.ts';
import { hasContent, sameEntry } from '../git/entry.ts';
import { lineDelta, sameDelta } from '../git/line-delta.ts';
import { type ObjectStore, readBlobs } from '../git/objects.ts';
import type { Comparison } from './comparison.ts';

/** A file as it is committed, and as it is on disk. */
export type Versions = Pick<DirtyFile, 'path' | 'committed' | 'disk'>;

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
  const pairs = now.top.dirty.flatMap((file) => {
    const earlier = before.get(file.path);
    return earlier ? { earlier, later: file } : [];
  });
  const kept = await withCarriedEdit(store, pairs);
  return new Set([...kept, ...renamedWithEdits(uncommitted, now.top.dirty)]);
}

/** The paths of the pairs that have the same uncommitted edit on top of different commits. */
export async function withCarriedEdit(
  store: ObjectStore,
  pairs: { earlier: Versions; later: Versions }[],
): Promise<string[]> {
  const candidates = pairs.flatMap(({ earlier, later }) => {
    const entries = [earlier.committed, earlier.disk, later.committed, later.disk];
    if (sameEntry(earlier.committed, later.committed) || !entries.every(hasContent)) return [];
    return { path: later.path, ids: entries.map(({ oid }) => oid) };
  });
  const blobs = await readBlobs(
    store,
    candidates.flatMap(({ ids }) => ids),
  );
  const carried = candidates.filter(({ ids }) => {
    const [oldCommitted, oldDisk, committed, disk] = ids.map((id) => blobs.get(id));
    return sameDelta(lineDelta(oldCommitted, oldDisk), lineDelta(committed, disk));
  });
  return pathsOf(carried);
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
