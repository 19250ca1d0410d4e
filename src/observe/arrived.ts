// After a pull, merge or checkout, the agent edits the files as they arrived, and not as the baseline
// had them. So its changes are measured from the arrived version, and undoing that is a change too.
import { type Change, changeOf, diffCommits, pathsOf } from '../git/changes.ts';
import { sameEntry } from '../git/entry.ts';
import { type AddedCommit, cameByMerge, type History } from '../git/history.ts';
import type { Comparison } from './comparison.ts';

export async function measureFromArrival(
  comparison: Comparison,
  history: History,
  onDisk: Change[],
): Promise<Change[]> {
  const { subject, root, before, now, legs } = comparison;
  if (!subject.isRecorded) return onDisk;

  const made = history.added.filter((commit) => !cameByMerge(commit));
  const inThisRun = made.filter(({ id }) => !legs?.commitsOfOthers.has(id));
  const touched = new Set([
    ...inThisRun.flatMap(({ paths, oneSided = [] }) => [...paths, ...oneSided]),
    ...pathsOf(now.top.dirty),
  ]);
  // A file that someone had left uncommitted is still measured from that version.
  for (const { path } of before.top.dirty) touched.delete(path);

  const changes = new Map(onDisk.map((change) => [change.path, change]));
  for (const [tip, paths] of arrivals(comparison, history, made)) {
    const wanted = paths.filter((path) => touched.has(path));
    if (!wanted.length) continue;
    for (const path of wanted) touched.delete(path);
    const differences = await diffCommits(root, before.top.head, tip);
    for (const path of wanted) {
      const difference = differences.get(path);
      if (!difference) continue;
      const { before: atBaseline, after: arrived } = difference;
      const current = changes.has(path) ? changes.get(path)!.after : atBaseline;
      if (!sameEntry(arrived, current)) changes.set(path, changeOf(path, arrived, current));
    }
  }
  return [...changes.values()];
}

/** The commits that the agent built on, newest first, each with the paths that arrived with it. */
function* arrivals(
  { before, now }: Comparison,
  { added, dropped }: History,
  made: AddedCommit[],
): Generator<[tip: string, paths: string[]]> {
  const madeIds = new Set(made.map(({ id }) => id));
  const tips = [now.top.head ?? [], ...made.map(({ parents }) => parents)].flat();
  const unvisited = new Map(added.filter(cameByMerge).map((commit) => [commit.id, commit]));
  const changedBySwitch = before.branch === now.branch ? [] : dropped.flatMap(({ paths }) => paths);
  for (const tip of new Set(tips.filter((id) => !madeIds.has(id)))) {
    const brought = [changedBySwitch];
    const ancestors = [tip];
    for (const id of ancestors) {
      const commit = unvisited.get(id);
      if (!commit) continue;
      unvisited.delete(id);
      brought.push(commit.paths);
      ancestors.push(...commit.parents);
    }
    yield [tip, brought.flat()];
  }
}
