// A resumed agent is graded on all its legs, against a baseline that has taken in whatever
// others did between them.
import type { Leg } from '../contract/dispatch.ts';
import type { DirtyFile, Snapshot } from '../contract/snapshot.ts';
import { changesBetween, type Change } from '../git/changes.ts';

export interface Legs {
  /** The changes of the last leg alone. */
  last: Map<string, Change>;
  /** Where an earlier leg was reported usably: the paths that changed since, and HEAD then. */
  unsettled?: Set<string>;
  settledHead?: string | null;
  lastHead: string | null;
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
  const last = await changesBetween(root, lastLeg.snapshot, now);
  const settled = legs.findLast((leg) => leg.settled);
  const since =
    settled && (settled === lastLeg ? last : await changesBetween(root, settled.snapshot, now));
  return {
    last: new Map(last.map((change) => [change.path, change])),
    unsettled: since && new Set(since.map(({ path }) => path)),
    settledHead: settled?.snapshot.top.head,
    lastHead: lastLeg.snapshot.top.head,
    overwritten: new Set(legs.flatMap(({ overwritten }) => overwritten)),
    droppedByOthers: new Set(legs.flatMap(({ dropped }) => dropped)),
    commitsOfOthers: new Set(legs.flatMap(({ commits }) => commits)),
  };
}

/** The first baseline with others' later changes in it, and what of it is somebody's uncommitted work. */
export function carryForward(
  first: Snapshot,
  legs: Leg[],
): { before: Snapshot; uncommitted: DirtyFile[] } {
  const byPath = (files: DirtyFile[]): Map<string, DirtyFile> =>
    new Map(files.map((file) => [file.path, file]));
  const overlay = byPath(first.top.dirty);
  const uncommitted = byPath(
    [first.top, ...first.nested].flatMap(({ prefix, dirty }) =>
      dirty.map((file) => ({ ...file, path: prefix + file.path })),
    ),
  );
  for (const { between, overwritten, snapshot } of legs) {
    const dirtyThen = byPath(snapshot.top.dirty);
    for (const { path, before, after } of between) {
      overlay.set(path, {
        path,
        committed: (overlay.get(path) ?? { committed: before }).committed,
        disk: after,
      });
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
