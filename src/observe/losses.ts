// What was there when the agent came, and is not any more.
import { diffCommits } from '../git/changes.ts';
import { refsContaining } from '../git/refs.ts';
import { askGit } from '../git/run.ts';
import type { LossFacts, OwnedChange } from './facts.ts';
import type { Attribution, Clues } from './owners.ts';
import type { Scene } from './scene.ts';
import { undone } from './survival.ts';

export async function observeLosses(scene: Scene, work: Attribution & Clues): Promise<LossFacts> {
  const byPath = new Map(work.changes.map((change) => [change.path, change]));
  const touched = scene.uncommitted.flatMap(({ path, committed, disk }) => {
    const change = byPath.get(path);
    return change ? { path, without: committed, with: disk, now: change.after, change } : [];
  });
  const untracked = new Set(touched.filter(({ without }) => !without).map(({ path }) => path));
  const removed = touched.filter(({ now }) => !now);
  const reverted = await undone(
    scene.store,
    touched.filter(({ now }) => now),
    work.changes,
  );
  return {
    reverted: reverted.filter((path) => !untracked.has(path)).map((path) => byPath.get(path)!),
    replaced: reverted.filter((path) => untracked.has(path)).map((path) => byPath.get(path)!),
    removed: removed.map(({ change, without }) => ({ ...change, wasTracked: without !== null })),
    rewrite: await observeRewrite(scene, work, byPath),
  };
}

async function observeRewrite(
  scene: Scene,
  { history, company }: Clues,
  changes: Map<string, OwnedChange>,
): Promise<LossFacts['rewrite']> {
  const { root, before, now } = scene;
  const tip = before.top.head;
  const dropped = history.dropped.filter(({ id }) => !scene.legs?.droppedByOthers.has(id));
  if (!scene.landmarks || !tip || !dropped.length) return undefined;
  // Leaving a branch is no rewrite while it, under any name, still leads to its old tip.
  const hasLeft = before.branch !== now.branch || before.branch === null;
  if (hasLeft && (await refsContaining(root, tip)).some((ref) => ref.startsWith('refs/heads/'))) {
    return undefined;
  }
  if (company.shared && company.own && !company.own.madeCommits) return undefined;

  const base = (now.top.head && (await askGit(root, ['merge-base', tip, now.top.head]))) ?? null;
  const works = [...(await diffCommits(root, base, tip))].flatMap(
    ([path, { before: without, after }]) => {
      const change = changes.get(path);
      return change ? { path, without, with: after, now: change.after } : [];
    },
  );
  const lost = await undone(scene.store, works, [...changes.values()]);
  return { tip, lost, isAgents: !company.shared || company.own !== undefined };
}
