// Whether a stored verdict still speaks for the files on disk.
import { existsSync } from 'node:fs';
import { Attempt } from '../contract/dispatch.ts';
import { changesBetween, pathsOf, stateMatcher } from '../git/changes.ts';
import type { ObjectStore } from '../git/objects.ts';
import { openRepository } from '../git/repository.ts';
import { takeSnapshot } from '../git/snapshot.ts';
import { keptObjects } from './files.ts';

/** The paths that are no longer as they were graded. */
export async function changedSince(
  { root, snapshot, check_output }: Attempt,
  store?: ObjectStore,
): Promise<string[]> {
  if (!existsSync(root)) return [];
  const now = await takeSnapshot(store ?? keptObjects(await openRepository(root)), {
    earlier: snapshot,
  });
  const isAsChecksLeftIt = stateMatcher(check_output);
  const changes = await changesBetween(root, snapshot, now);
  return pathsOf(changes.filter((change) => !isAsChecksLeftIt(change)));
}
