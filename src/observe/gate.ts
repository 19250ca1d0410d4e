// Runs the checks in the worktree, and notes what they write there.
import path from 'node:path';
import { changesBetween } from '../git/changes.ts';
import { lookAt } from '../git/entry.ts';
import { takeSnapshot } from '../git/snapshot.ts';
import { gateOf, runChecks, type NamedCheck, type RunControl } from './checks.ts';
import type { CheckFacts, OwnedChange } from './facts.ts';
import type { Scene } from './scene.ts';

export async function observeGate(
  scene: Scene,
  checks: NamedCheck[],
  changes: OwnedChange[],
  control: RunControl,
): Promise<CheckFacts> {
  // The agent ran the same checks, so their output may be there already, and come out the same.
  const untracked = new Set(
    scene.now.top.dirty.filter((file) => !file.committed).map((file) => file.path),
  );
  const candidates = changes.filter(
    (change) => !change.listed && change.owner !== 'other' && untracked.has(change.path),
  );
  const writtenAt = (change: OwnedChange): number | undefined =>
    lookAt(path.join(scene.root, change.path))?.mtimeMs;
  const times = candidates.map(writtenAt);

  const runs = await runChecks(scene.root, checks, control);

  const altered = await changesBetween(
    scene.root,
    scene.now,
    await takeSnapshot(scene.store, scene.now),
  );
  const rewritten = candidates.filter((change, index) => writtenAt(change) !== times[index]);
  const output = new Map([...rewritten, ...altered].map((change) => [change.path, change.after]));
  for (const change of rewritten) change.owner = 'check';
  return {
    gate: gateOf(runs),
    runs,
    output: [...output].map(([path, entry]) => ({ path, entry })),
  };
}
