import type { Entry } from '../contract/snapshot.ts';
import { diffCommits } from '../git/changes.ts';
import { MODE, isStatOnly, sameEntry } from '../git/entry.ts';
import { newSince, type History } from '../git/history.ts';
import { lineDelta, sameDelta } from '../git/line-delta.ts';
import { readBlobs } from '../git/objects.ts';
import { refsContaining } from '../git/refs.ts';
import { askGit } from '../git/run.ts';
import type { ClaimedCommit, CommitFacts, LocationFacts, OwnedChange } from './facts.ts';
import type { Attribution } from './owners.ts';
import type { Scene } from './scene.ts';

export async function observeCommits(
  scene: Scene,
  typed: string | undefined,
  history: History,
  { changes, ownCommits, doubtfulCommits }: Attribution,
): Promise<CommitFacts> {
  const leftOut = await partlyCommitted(scene, history);
  const own = ownCommits.map(({ id }) => id);
  const unreported = await madeAfter(scene, own, scene.legs?.settledHead);
  const touched = new Set(
    ownCommits.filter(({ id }) => unreported.includes(id)).flatMap(({ paths }) => paths),
  );
  const swept = scene.uncommitted
    .map(({ path }) => path)
    .filter((path) => touched.has(path) && !leftOut.has(path));
  const claimed: ClaimedCommit = scene.commit
    ? await describeCommit(scene, scene.commit, history, changes, leftOut)
    : { kind: typed === undefined || typed === 'none' ? 'none' : 'unknown' };
  const inLastLeg = (await madeAfter(scene, own, scene.legs?.lastHead)).length;
  return {
    claimed,
    own,
    unreported,
    inLastLeg,
    doubtful: doubtfulCommits.map(({ id }) => id),
    swept,
  };
}

async function madeAfter(
  { root }: Scene,
  commits: string[],
  head?: string | null,
): Promise<string[]> {
  if (!head || !commits[0]) return commits;
  const later = await newSince(root, commits[0], [head]);
  return commits.filter((id) => later.has(id));
}

async function describeCommit(
  scene: Scene,
  id: string,
  history: History,
  changes: OwnedChange[],
  leftOut: Set<string>,
): Promise<ClaimedCommit> {
  const { root, now } = scene;
  const { head } = now.top;
  const [refs, sinceCommit, beyondHead] = await Promise.all([
    refsContaining(root, id),
    diffCommits(root, id, head),
    id === head ? new Set() : newSince(root, id, head ? [head] : []),
  ]);

  const dirty = new Map(now.top.dirty.map((file) => [file.path, file]));
  const inCommit = ({ path, after }: OwnedChange): Entry =>
    (sinceCommit.get(path) ?? { before: (dirty.get(path) ?? { committed: after }).committed })
      .before;
  const isLacking = (change: OwnedChange): boolean =>
    !sameEntry(inCommit(change), change.after) &&
    !(leftOut.has(change.path) && !sinceCommit.has(change.path));
  const dirtyInside = new Set(
    now.nested.flatMap((tree) => tree.dirty.map(({ path }) => tree.prefix + path)),
  );
  const lacks = changes
    .filter(({ listed, path }) => listed && !scene.legs?.overwritten.has(path))
    .filter((change) => (change.inside ? dirtyInside.has(change.path) : isLacking(change)))
    .map(({ path }) => path);

  return {
    kind: 'found',
    id,
    age: await ageOf(scene, id, history),
    inHead: !beyondHead.size,
    refs,
    lacks,
  };
}

async function ageOf(
  scene: Scene,
  id: string,
  history: History,
): Promise<'new' | 'arrived' | 'old'> {
  if (scene.legs?.commitsOfOthers.has(id)) return 'old';
  if (history.made.some((commit) => commit.id === id)) return 'new';
  const stayedOnBranch = scene.before.branch === scene.now.branch;
  if (history.arrived.some((commit) => commit.id === id)) return stayedOnBranch ? 'arrived' : 'old';
  const known = [scene.baseline.commit ?? [], scene.landmarks?.tips ?? []].flat();
  return (await newSince(scene.root, id, known)).size ? 'new' : 'old';
}

/**
 * Files that were dirty at the baseline, and that the agent committed without that older edit,
 * as `git add -p` does: what is uncommitted now is what was uncommitted then.
 */
async function partlyCommitted(scene: Scene, history: History): Promise<Set<string>> {
  if (!history.made.length) return new Set();
  const before = new Map(scene.uncommitted.map((file) => [file.path, file]));
  const isText = (entry: Entry): boolean =>
    entry !== null && entry.mode !== MODE.gitlink && !isStatOnly(entry);
  const pairs = scene.now.top.dirty.flatMap((now) => {
    const then = before.get(now.path);
    const entries = then ? [then.committed, then.disk, now.committed, now.disk] : [];
    const wasCommitted = then && !sameEntry(then.committed, now.committed) && entries.every(isText);
    return wasCommitted ? [{ path: now.path, ids: entries.map((entry) => entry!.oid) }] : [];
  });
  const blobs = await readBlobs(
    scene.store,
    pairs.flatMap(({ ids }) => ids),
  );
  const kept = pairs.filter(({ ids }) => {
    const [oldCommitted, oldDisk, committed, disk] = ids.map((id) => blobs.get(id));
    return sameDelta(lineDelta(oldCommitted, oldDisk), lineDelta(committed, disk));
  });
  return new Set(kept.map(({ path }) => path));
}

/** Whether a remote-tracking ref has the claimed commit or, with none claimed, HEAD. */
export async function observePushed(
  scene: Scene,
  claimed: ClaimedCommit,
): Promise<LocationFacts['pushed']> {
  const { head } = scene.now.top;
  if (claimed.kind === 'unknown' || !head) return 'no';
  const refs = claimed.kind === 'found' ? claimed.refs : await refsContaining(scene.root, head);
  if (refs.some((ref) => ref.startsWith('refs/remotes/'))) return 'yes';

  // A single-branch clone keeps no remote-tracking ref for the other branches that it pushes.
  const refspecs = await askGit(scene.root, ['config', '--get-regexp', '^remote\\..*\\.fetch$']);
  const isTracked =
    !refspecs || refspecs.includes('*') || refspecs.includes(`/${scene.now.branch}:`);
  return isTracked ? 'no' : 'unknown';
}
