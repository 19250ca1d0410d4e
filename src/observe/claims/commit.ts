// Looks up the commit that a report names.
import type { Entry } from '../../contract/snapshot.ts';
import { diffCommits, type Change, type Difference } from '../../git/changes.ts';
import { commitsBetween, newSince } from '../../git/commits.ts';
import { sameEntry } from '../../git/entry.ts';
import { cameByMerge } from '../../git/history.ts';
import { findCommit, refsContaining } from '../../git/refs.ts';
import { dirtyFilesOf } from '../../git/snapshot.ts';
import type { Observed } from '../observe.ts';

export type ClaimedCommit =
  | { kind: 'none' }
  | { kind: 'unknown' }
  | {
      kind: 'found';
      id: string;
      /** The commit was not made, or brought in, in this run. */
      isOld: boolean;
      inHead: boolean;
      /** Full names of the refs that lead to it. Left empty where no claim depends on them. */
      refs: string[];
      /** The changed files that it does not hold as they are on disk. */
      lacks: Set<string>;
    };

/** Finding the refs that hold a commit is slow, so for HEAD that is done only `withRefs`. */
export async function lookUpCommit(
  observed: Observed,
  typed = 'none',
  withRefs: boolean,
): Promise<ClaimedCommit> {
  if (typed === 'none') return { kind: 'none' };
  const { root, now } = observed.comparison;
  const { head } = now.top;
  const id = await findCommit(root, typed, head);
  if (!id) return { kind: 'unknown' };

  const [refs, sinceCommit, beyondHead, isOld] = await Promise.all([
    withRefs || id !== head ? refsContaining(root, id) : [],
    diffCommits(root, id, head),
    commitsBetween(root, head, id),
    isFromBefore(observed, id),
  ]);
  const lacks = lackingFrom(observed, sinceCommit);
  return { kind: 'found', id, isOld, inHead: !beyondHead.size, refs, lacks };
}

/** `sinceCommit` is what HEAD has changed since the claimed commit. */
function lackingFrom(
  { comparison, changes, keptEdits }: Observed,
  sinceCommit: Map<string, Difference>,
): Set<string> {
  const dirty = new Map(dirtyFilesOf(comparison.now).map((file) => [file.path, file]));

  /** The file as the claimed commit holds it. */
  function entryInCommit({ path, after }: Change): Entry {
    const laterChange = sinceCommit.get(path);
    if (laterChange) return laterChange.before;

    const uncommitted = dirty.get(path);
    if (uncommitted) return uncommitted.committed;

    return after;
  }

  function isLacking(change: Change): boolean {
    const { path } = change;
    if (comparison.legs?.overwritten.has(path)) return false;
    if (change.inside) return dirty.has(path);
    const lacksOnlyOthersEdit = keptEdits.has(path) && !sinceCommit.has(path);
    // A change that was committed and then undone on disk has the committed version as its `after`.
    const onDisk = dirty.has(path) ? dirty.get(path)!.disk : change.after;
    return !lacksOnlyOthersEdit && !sameEntry(entryInCommit(change), onDisk);
  }

  return new Set(changes.filter(isLacking).map(({ path }) => path));
}

async function isFromBefore({ comparison, history }: Observed, id: string): Promise<boolean> {
  const { root, before, now, legs, refsAtStart } = comparison;
  if (legs?.commitsOfOthers.has(id)) return true;
  const added = history.added.find((commit) => commit.id === id);
  // Checking out another branch brings nothing into this one.
  if (added) return cameByMerge(added) && before.branch !== now.branch;
  const known = [before.top.head ?? [], refsAtStart?.tips ?? []].flat();
  return !(await newSince(root, id, known)).size;
}
