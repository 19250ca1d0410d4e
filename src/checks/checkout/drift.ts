// A checkout borrows the packages, submodules and large files that the user's tree has now. If the
// work changed those, a checkout of the baseline is not the baseline.
import path from 'node:path';
import { ECOSYSTEMS } from '../../ecosystems/index.ts';
import type { Change } from '../../git/changes.ts';
import { hasContent } from '../../git/entry.ts';
import { readBothSides } from '../../git/objects.ts';
import type { GateRequest } from '../request.ts';
import { carriedAndChanged } from './carry.ts';

interface Drift {
  /** The manifests, submodules and large files whose old state cannot be restored. */
  replaced: string[];
  /**
   * Signs of added packages, unrecorded updates and changed carried files. The old code can still
   * run.
   */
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
      ({ path: file }) =>
        packages.files.test(path.basename(file)) &&
        packages.mayBeInstalledSince(tree.root, path.dirname(file), tree.time),
    );
    const blobs = await readBothSides(store, manifests);
    for (const manifest of manifests) {
      const declared = (side: 'before' | 'after'): Set<string> => {
        const text = blobs.get(manifest[side]?.oid ?? '')?.toString() ?? '';
        return new Set(packages.declaredIn(path.basename(manifest.path), text).filter(Boolean));
      };
      const [old, current] = [declared('before'), declared('after')];
      if ([...old].some((entry) => !current.has(entry))) drift.replaced.push(manifest.path);
      if ([...current].some((entry) => !old.has(entry))) drift.extended.push(manifest.path);
    }
  }
  return drift;
}
