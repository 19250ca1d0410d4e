// Whose change is it?
import { CONFIG_PATH } from '../contract/fence.ts';
import type { Entry } from '../contract/snapshot.ts';
import { diffCommits, type Change } from '../git/changes.ts';
import { lookAt, sameEntry } from '../git/entry.ts';
import type { History } from '../git/history.ts';
import { askGit, records } from '../git/run.ts';
import type { ListedPath, OwnedChange, Owner } from './facts.ts';
import type { Scene } from './scene.ts';

export interface Clues {
  history: History;
  listed: ListedPath[];
  /** What the checks left behind when this dispatch was graded before. */
  checkOutput: { path: string; entry: Entry }[];
}

export async function attribute(
  scene: Scene,
  changes: Change[],
  clues: Clues,
): Promise<OwnedChange[]> {
  const isListed = listedTest(clues.listed);
  const hasArrived = await arrivalTest(scene, clues.history);
  const committed = new Set(clues.history.made.flatMap(({ paths }) => paths));
  const written = new Map(clues.checkOutput.map(({ path, entry }) => [path, entry]));
  const claimedPaths = new Set(clues.history.made.find(({ id }) => id === scene.commit)?.paths);

  function ownerOf(change: Change): Owner {
    const path = change.inside ?? change.path;
    if (isListed(change)) return 'agent';
    if (hasArrived(change)) return 'arrived';
    const output = written.get(change.path);
    if (output !== undefined && sameEntry(output, change.after) && !committed.has(path))
      return 'check';
    // A config that `init` has just written differs from any base, and is the user's.
    const isNewConfig = path === CONFIG_PATH && change.kind === 'created' && !scene.landmarks;
    if (isNewConfig && !committed.has(path)) return 'unknown';
    if (scene.certain) return 'agent';
    return (scene.landmarks ? committed : claimedPaths).has(path) ? 'agent' : 'unknown';
  }
  return changes.map((change) => ({ ...change, owner: ownerOf(change), listed: isListed(change) }));
}

function listedTest(listed: ListedPath[]): (change: Change) => boolean {
  const covered = listed
    .filter(({ state }) => state === 'changed')
    .flatMap(({ changes }) => changes);
  // Naming a file in a submodule also accounts for the submodule's own entry.
  const paths = new Set(covered.flatMap(({ path, inside }) => (inside ? [path, inside] : [path])));
  return ({ path }) => paths.has(path);
}

async function arrivalTest(scene: Scene, history: History): Promise<(change: Change) => boolean> {
  const { before, now } = scene;
  const touched = new Set(history.made.flatMap(({ paths }) => paths));
  const dirty = new Set([before, now].flatMap(({ top }) => top.dirty.map(({ path }) => path)));
  const switched = scene.landmarks !== undefined && before.branch !== now.branch;
  const headBrought = history.arrived.length > 0 || switched;
  const merging = await pendingMerge(scene);

  return (change) => {
    const path = change.inside ?? change.path;
    const incoming = merging.get(path);
    if (incoming !== undefined && sameEntry(incoming, change.after)) return true;
    const isEditedInside = change.inside !== undefined && isDirtyInside(scene, change);
    return headBrought && !touched.has(path) && !dirty.has(path) && !isEditedInside;
  };
}

function isDirtyInside({ now }: Scene, change: Change): boolean {
  return now.nested.some(({ prefix, dirty }) =>
    dirty.some(({ path }) => prefix + path === change.path),
  );
}

/** What an unfinished merge brings, by path. */
async function pendingMerge({ store, root, now }: Scene): Promise<Map<string, Entry>> {
  if (!lookAt(`${store.repository.gitDir}/MERGE_HEAD`)) return new Map();
  const [base = null] = records(await askGit(root, ['merge-base', 'HEAD', 'MERGE_HEAD']), '\n');
  const incoming = await diffCommits(root, base ?? now.top.head, 'MERGE_HEAD');
  return new Map([...incoming].map(([path, { after }]) => [path, after]));
}
