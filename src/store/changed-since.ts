// Finds the files that have changed since a grade, which make its verdict stale.
import { existsSync } from 'node:fs';
import type { Attempt } from '../contract/dispatch.ts';
import type { Snapshot } from '../contract/snapshot.ts';
import { changesBetween, pathsOf, stateMatcher } from '../git/changes.ts';
import type { ObjectStore } from '../git/objects.ts';
import { openRepository } from '../git/repository.ts';
import { takeSnapshot } from '../git/snapshot.ts';
import { keptObjects } from './files.ts';

export async function changedSince(attempt: Attempt, store?: ObjectStore): Promise<string[]> {
  const { root, snapshot: earlier } = attempt;
  if (!existsSync(root)) return [];
  const now = await takeSnapshot(store ?? keptObjects(await openRepository(root)), { earlier });
  return changedInSnapshot(attempt, now);
}

/** A file that is as the grade's checks left it has not changed. */
export async function changedInSnapshot(
  { root, snapshot, check_output }: Attempt,
  now: Snapshot,
): Promise<string[]> {
  const isAsChecksLeftIt = stateMatcher(check_output);
  const changes = await changesBetween(root, snapshot, now);
  return pathsOf(changes.filter((change) => !isAsChecksLeftIt(change)));
}
