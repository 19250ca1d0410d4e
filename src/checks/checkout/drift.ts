// A checkout borrows the packages, submodules and large files that the user's tree has now. If the
// work changed those, a checkout of the baseline is not the baseline.
import path from 'node:path';
import { ECOSYSTEMS } from '../../ecosystems/index.ts';
import { type Change, pathsOf } from '../../git/changes.ts';
import { hasContent } from '../../git/entry.ts';
import { readBothSides } from '../../git/objects.ts';
import type { GateRequest } from '../request.ts';
import { carriedAndChanged } from './carry.ts';

export interface Drift {
  /** The manifests, submodules and large files whose old state cannot be had. */
  replaced: string[];
  /** Added packages, unrecorded updates and carried files. The old code may run the same with them. */
  extended: string[];
}

/** `changes` are the changes that the checkout must not have. */
export async function driftOf(
  { store, config, before, fresh }: GateRequest,
  changes: Change[],
): Promise<Drift> {
  const unkept = changes.filter((each) => each.inside ?? (each.before && !hasContent(each.before)));
  const drift: Drift = {
    replaced: [...new Set(unkept.map((change) => change.inside ?? change.path))],
    extended: [],
  };
  // A job's agent has not touched the user's tree.
  if (fresh?.packagesFrom) return drift;
  const tree = { root: store.repository.root, time: before.taken_at, ignored: before.top.ignored };
  drift.extended.push(...(await carriedAndChanged(tree.root, config, tree.time)));
  // A `setup` installs the checkout's own packages.
  if (config.setup) return drift;

  drift.extended.push(...ECOSYSTEMS.flatMap((each) => each.unrecordedUpdates?.(tree) ?? []));
  for (const packages of ECOSYSTEMS.flatMap((each) => each.packages ?? [])) {
    const manifests = changes.filter(
      (change) =>
        packages.files.test(path.basename(change.path)) &&
        packages.mayBeInstalledSince(
          store.repository.root,
          path.dirname(change.path),
          before.taken_at,
        ),
    );
    const blobs = await readBothSides(store, manifests);
    const declared = (change: Change, side: 'before' | 'after'): string[] => {
      const text = blobs.get(change[side]?.oid ?? '')?.toString() ?? '';
      return packages.declaredIn(path.basename(change.path), text).filter(Boolean);
    };
    const lacksSome = (wanted: string[], had: string[]): boolean => {
      const there = new Set(had);
      return wanted.some((entry) => !there.has(entry));
    };
    const lost = manifests.filter((each) =>
      lacksSome(declared(each, 'before'), declared(each, 'after')),
    );
    const gained = manifests.filter((each) =>
      lacksSome(declared(each, 'after'), declared(each, 'before')),
    );
    drift.replaced.push(...pathsOf(lost));
    drift.extended.push(...pathsOf(gained));
  }
  return drift;
}
