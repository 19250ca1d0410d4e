// The versions of files that a dispatch's record can give back.
import { ReturnslipError } from '../../contract/errors.ts';
import { LOST_FILES } from '../../contract/losses.ts';
import type { DirtyFile, IgnoredFile, Snapshot } from '../../contract/snapshot.ts';
import { pathsOf } from '../../git/changes.ts';
import { MODE } from '../../git/entry.ts';
import type { ObjectStore } from '../../git/objects.ts';
import { changesToIgnored } from '../../observe/harm/ignored.ts';
import { carryForward } from '../../observe/legs.ts';
import { harmTo } from '../../rules/survival.ts';
import type { Dispatch } from '../../store/dispatch.ts';

export interface RestoreSource {
  snapshot: Snapshot;
  /** The files that no commit holds, by their paths from the root. */
  uncommitted: DirtyFile[];
  ignored: IgnoredFile[];
  /** The ignored files that are gone, or have lost their content. */
  harmed: string[];
  /** The ignored folders that were past the limits, wholly or in part. */
  unwatched: string[];
  /** Set for an undo point or a grade, from which only these paths can be restored. */
  only?: string[];
}

/** The files as the agent found them, including others' changes between its legs. */
export async function asFound(dispatch: Dispatch, store: ObjectStore): Promise<RestoreSource> {
  const { before: snapshot, uncommitted } = carryForward(dispatch.snapshot, dispatch.legs);
  const ignored = new Map(dispatch.ignored?.files.map((file) => [file.path, file]));
  for (const leg of dispatch.legs) {
    const byOthers = new Set(leg.ignored_between);
    for (const file of leg.ignored?.files ?? []) {
      if (byOthers.has(file.path) || !ignored.has(file.path)) ignored.set(file.path, file);
    }
  }
  const changes = await changesToIgnored([...ignored.values()], store, []);
  return {
    snapshot,
    uncommitted,
    ignored: [...ignored.values()],
    harmed: pathsOf(changes.filter(harmTo)),
    unwatched: dispatch.ignored?.unwatched ?? [],
    only: dispatch.log.latest('restored')?.paths,
  };
}

export function asGraded({ id, root, lastAttempt }: Dispatch): RestoreSource {
  if (lastAttempt?.root !== root) {
    throw new ReturnslipError(
      'dispatch',
      `dispatch ${id} has no grade of ${root} to restore from.`,
    );
  }
  const { snapshot, changes } = lastAttempt;
  const only = pathsOf(changes.filter(({ entry }) => entry?.mode !== MODE.gitlink));
  return { snapshot, uncommitted: [], ignored: [], harmed: [], unwatched: [], only };
}

export function lostAtLastGrade({ id, lastAttempt }: Dispatch): string[] {
  const losses = lastAttempt?.grade.findings.filter(({ code }) => LOST_FILES.includes(code)) ?? [];
  if (losses.length) return losses.flatMap(({ paths = [] }) => paths);
  throw new ReturnslipError('dispatch', `the last grade of dispatch ${id} found no lost file.`);
}
