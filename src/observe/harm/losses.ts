// Follows the uncommitted edits, and the commits, that were there when the agent came.
import { type Change, diffCommits, mayHoldRename } from '../../git/changes.ts';
import type { History } from '../../git/history.ts';
import { measureChanges } from '../../git/line-stats.ts';
import type { ObjectStore } from '../../git/objects.ts';
import { refsContaining } from '../../git/refs.ts';
import { askGit } from '../../git/run.ts';
import { treeAt } from '../../git/snapshot.ts';
import type { Comparison } from '../comparison.ts';
import { type Edit, measureSurvival, type Survival } from './survival.ts';

export interface Losses {
  files: TouchedFile[];
  /** Set if the branch no longer leads to its old tip, with how much of the dropped commits survives. */
  rewrite?: { tip: string; files: Survival[] };
}

/** A file that had uncommitted content, and has changed. */
export interface TouchedFile extends Survival {
  wasTracked: boolean;
  isRemoved: boolean;
  /** Its new name, if git sees a rename. Its edit is then looked for there. */
  movedTo?: string;
}

export async function observeLosses(
  comparison: Comparison,
  changes: Change[],
  history: History,
): Promise<Losses> {
  const byPath = new Map(changes.map((change) => [change.path, change]));
  const [files, rewrite] = await Promise.all([
    observeTouchedFiles(comparison, byPath),
    observeRewrite(comparison, history, byPath),
  ]);
  return { files, rewrite };
}

async function observeTouchedFiles(
  { store, uncommitted, before, now }: Comparison,
  byPath: Map<string, Change>,
): Promise<TouchedFile[]> {
  const isAnyGone = uncommitted.some(({ path }) => byPath.get(path)?.kind === 'deleted');
  const newNames = isAnyGone ? await findMoves(store, [...byPath.values()]) : undefined;
  const touched = uncommitted.flatMap(({ path, committed, disk, merging }): Edit | [] => {
    // Git wrote a conflicted file, and resolving the conflict has to drop some of its lines.
    if (merging === 'conflicted') return [];
    const change = byPath.get(newNames?.get(path) ?? path);
    return change ? { path, without: committed, with: disk, now: change.after } : [];
  });
  // The objects of an emptied submodule are gone, so its committed versions cannot be read.
  const emptied = before.nested.filter(({ prefix }) => !treeAt(now, prefix));
  const readable = touched.map((edit) =>
    emptied.some(({ prefix }) => edit.path.startsWith(prefix)) ? { ...edit, without: null } : edit,
  );
  const measured = await measureSurvival(store, readable, { files: [...byPath.values()] });
  return touched.map((edit, at) => ({
    ...measured[at]!,
    wasTracked: edit.without !== null,
    isRemoved: !edit.now,
    movedTo: newNames?.get(edit.path),
  }));
}

/** The new name of each file that was moved. */
async function findMoves(store: ObjectStore, changes: Change[]): Promise<Map<string, string>> {
  const { renames } = await measureChanges(store, mayHoldRename(changes) ? changes : []);
  return new Map(renames.map(({ from, to }) => [from, to]));
}

async function observeRewrite(
  comparison: Comparison,
  history: History,
  changes: Map<string, Change>,
): Promise<Losses['rewrite']> {
  const { root, before, now, legs } = comparison;
  const tip = before.top.head;
  const dropped = history.dropped.filter(({ id }) => !legs?.droppedByOthers.has(id));
  if (!comparison.refsAtStart || !tip || !dropped.length) return undefined;
  // Leaving a branch is no rewrite while it, under any name, still leads to its old tip.
  const hasLeft = before.branch !== now.branch || before.branch === null;
  if (hasLeft && (await refsContaining(root, tip)).some((ref) => ref.startsWith('refs/heads/'))) {
    return undefined;
  }

  const base = (now.top.head && (await askGit(root, ['merge-base', tip, now.top.head]))) ?? null;
  const edits = [...(await diffCommits(root, base, tip))].flatMap(([path, committed]) => {
    const change = changes.get(path);
    if (!change) return [];
    return { path, without: committed.before, with: committed.after, now: change.after };
  });
  const files = await measureSurvival(comparison.store, edits, { files: [...changes.values()] });
  return { tip, files };
}
