// A resumed agent is graded on all its legs, against a baseline that has taken in whatever
// others did between them.
import type { Leg } from '../contract/dispatch.ts';
import type { DirtyFile, Snapshot } from '../contract/snapshot.ts';
import { changesBetween, pathsOf, type Change } from '../git/changes.ts';
import { commitsBetween } from '../git/commits.ts';
import { dirtyFilesOf } from '../git/snapshot.ts';

export interface Legs {
  /** The changes of the last leg alone. */
  last: Map<string, Change>;
  lastCommits: Set<string>;
  /** If an earlier leg ended with a usable report: the changes and commits since the last such leg. */
  sinceReport?: { paths: Set<string>; commits: Set<string> };
  /** The agent's files that someone else changed between two legs. */
  overwritten: Set<string>;
  commitsOfOthers: Set<string>;
  droppedByOthers: Set<string>;
}

export async function observeLegs(
  root: string,
  legs: Leg[],
  now: Snapshot,
): Promise<Legs | undefined> {
  const lastLeg = legs.at(-1);
  if (!lastLeg) return undefined;
  const since = async ({ snapshot }: Leg): Promise<[Change[], Set<string>]> =>
    Promise.all([
      changesBetween(root, snapshot, now),
      commitsBetween(root, snapshot.top.head, now.top.head),
    ]);
  const [last, lastCommits] = await since(lastLeg);
  const reported = legs.findLast((leg) => leg.settled);
  const [changes, commits] =
    reported && reported !== lastLeg ? await since(reported) : [last, lastCommits];
  return {
    last: new Map(last.map((change) => [change.path, change])),
    lastCommits,
    sinceReport: reported && { paths: new Set(pathsOf(changes)), commits },
    overwritten: new Set(legs.flatMap(({ overwritten }) => overwritten)),
    droppedByOthers: new Set(legs.flatMap(({ dropped }) => dropped)),
    commitsOfOthers: new Set(legs.flatMap(({ commits }) => commits)),
  };
}

/** Lays the changes that others made between legs over the first baseline, and its uncommitted files. */
export function carryForward(
  first: Snapshot,
  legs: Leg[],
): { before: Snapshot; uncommitted: DirtyFile[] } {
  const byPath = (files: DirtyFile[]): Map<string, DirtyFile> =>
    new Map(files.map((file) => [file.path, file]));
  const overlay = byPath(first.top.dirty);
  const uncommitted = byPath(dirtyFilesOf(first));
  for (const { between, overwritten, snapshot } of legs) {
    const dirtyThen = byPath(snapshot.top.dirty);
    for (const { path, before, after } of between) {
      const known = overlay.get(path);
      overlay.set(path, { path, committed: known ? known.committed : before, disk: after });
      const dirty = dirtyThen.get(path);
      if (dirty) uncommitted.set(path, dirty);
      else uncommitted.delete(path);
    }
    for (const path of overwritten) uncommitted.delete(path);
  }
  return {
    before: { ...first, top: { ...first.top, dirty: [...overlay.values()] } },
    uncommitted: [...uncommitted.values()],
  };
}
