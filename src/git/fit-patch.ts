// Fits a patch to a tree that has moved on from its base. `git apply` alone would look for each
// hunk's context anywhere in the file, and can land it in another function that looks the same.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Entry } from '../contract/snapshot.ts';
import { withScratch } from '../system/scratch.ts';
import { changeOf, changesBetween, type Change, type Difference } from './changes.ts';
import { MODE, sameEntry } from './entry.ts';
import { keepContents, readBlobs, type ObjectStore } from './objects.ts';
import { gitBytes } from './run.ts';
import { snapshotOfCommit, takeSnapshot } from './snapshot.ts';

interface FittedPatch {
  /** From the files as they are now. It leaves out those that have the change already. */
  changes: Change[];
  conflicts: string[];
}

export async function fitPatch(
  store: ObjectStore,
  base: string,
  wanted: Map<string, Difference>,
): Promise<FittedPatch> {
  const { root } = store.repository;
  const now = await takeSnapshot(store);
  const sinceBase = await changesBetween(root, snapshotOfCommit(base), now);
  const moved = new Map(sinceBase.map((change) => [change.path, change.after]));
  const changes: Change[] = [];
  const conflicts: string[] = [];
  for (const [name, { before, after }] of wanted) {
    const current = moved.has(name) ? (moved.get(name) ?? null) : before;
    if (sameEntry(current, after)) continue;
    const isUntouched = sameEntry(current, before);
    const merged = isUntouched ? after : await merge(store, [current, before, after]);
    if (merged === undefined) conflicts.push(name);
    else if (!sameEntry(current, merged)) changes.push(changeOf(name, current, merged));
  }
  return { changes, conflicts };
}

/** Nothing if both sides changed the same lines, or one of them is no text file. */
async function merge(store: ObjectStore, sides: [Entry, Entry, Entry]): Promise<Entry | undefined> {
  const [ours, base, theirs] = sides;
  if (!ours || !base || !theirs || sides.some((side) => side?.mode === MODE.link)) return undefined;
  const ids = [ours.oid, base.oid, theirs.oid];
  const blobs = await readBlobs(store, ids);
  if (!ids.every((id) => blobs.has(id))) return undefined;
  const text = await withScratch((folder) => {
    for (const id of ids) writeFileSync(path.join(folder, id), blobs.get(id)!);
    return gitBytes(folder, ['merge-file', '-p', ...ids]).catch(() => undefined);
  });
  const [oid] = text ? await keepContents(store, [text]) : [];
  if (oid === undefined) return undefined;
  return { mode: theirs.mode === base.mode ? ours.mode : theirs.mode, oid };
}
