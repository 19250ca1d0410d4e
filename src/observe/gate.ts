// Runs the checks in the worktree, and notes what they write there.
import { changesBetween } from '../git/changes.ts';
import { lookAt } from '../git/entry.ts';
import { takeSnapshot } from '../git/snapshot.ts';
import { gateOf, runChecks, type NamedCheck, type RunControl } from './checks.ts';
import type { CheckFacts, OwnedChange } from './facts.ts';
import type { Scene } from './scene.ts';

/** A formatter rewrites such files too, so that does not show that a check made them. */
const SOURCE_CODE =
  /\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|rb|php|c|h|cc|cpp|cs|swift|sh|sql|tf|vue|svelte|s?css|md|ya?ml|toml)$/;

export async function observeGate(
  scene: Scene,
  checks: NamedCheck[],
  changes: OwnedChange[],
  control: RunControl,
): Promise<CheckFacts> {
  // The agent ran the same checks, so their output may be there already, and come out the same.
  const candidates = changes.filter(
    ({ listed, owner, path }) =>
      !listed && (owner === 'agent' || owner === 'unknown') && !SOURCE_CODE.test(path),
  );
  const writtenAt = (change: OwnedChange): number | undefined =>
    lookAt(`${scene.root}/${change.path}`)?.mtimeMs;
  const times = candidates.map(writtenAt);

  const runs = await runChecks(scene.root, checks, control);

  const altered = await changesBetween(
    scene.root,
    scene.now,
    await takeSnapshot(scene.store, { earlier: scene.now }),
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
