// An agent may throw away what the session's own agents wrote in earlier turns. This follows the
// records of those turns back from a lost version, to find any work of someone else's beneath it.
import type { Attempt, Start } from '../../contract/dispatch.ts';
import type { Entry } from '../../contract/snapshot.ts';
import { type Change, changeOf, diffCommits } from '../../git/changes.ts';
import { sameEntry } from '../../git/entry.ts';
import { measureChanges } from '../../git/line-stats.ts';
import type { ObjectStore } from '../../git/objects.ts';
import { resolveCommit } from '../../git/refs.ts';
import { dirtyFilesOf } from '../../git/snapshot.ts';
import { isLog } from '../../git/tool-output.ts';
import type { Dispatch } from '../../store/dispatch.ts';
import { readEachLog } from '../../store/log.ts';
import type { Comparison } from '../comparison.ts';
import { type Versions, withCarriedEdit } from '../kept-edits.ts';
import { measureSurvival, type Survival } from './survival.ts';

export interface EarlierWork {
  /**
   * For each lost version that the agents wrote: how much of other people's work survived in that
   * version (`then`), and how much survives in the file `now`.
   */
  beneath: Map<Survival, { then: Survival; now: Survival }>;
  /** The commits that the agents made. */
  commits: Set<string>;
}

interface EarlierRun {
  start: Start;
  attempt: Attempt;
  /** The content that it gave each file. */
  wrote: Map<string, Entry>;
}

/** Only the runs that had ended by `until` count. */
export async function observeEarlierWork(
  lost: Survival[],
  { comparison, changes }: { comparison: Comparison; changes: Change[] },
  { dispatch, until }: { dispatch: Dispatch; until: number },
): Promise<EarlierWork> {
  const runs = runsOfSession(comparison, dispatch).filter(
    ({ attempt }) => attempt.snapshot.taken_at <= until,
  );
  const committed = new Map(comparison.uncommitted.map((file) => [file.path, file.committed]));
  const stashed = stashReader(comparison.root);
  const beneath: EarlierWork['beneath'] = new Map();
  const mixed: [Survival, Versions][] = [];
  for (const file of lost) {
    const top = {
      path: file.path,
      committed: committed.get(file.path) ?? null,
      disk: file.version,
    };
    const version = await versionBeneath(top, runs, { store: comparison.store, stashed });
    const nothingLost = { ...file, hunks: [] };
    if (!version) beneath.set(file, { then: nothingLost, now: nothingLost });
    else if (version !== top) mixed.push([file, version]);
  }

  const measure = (later: (file: Survival) => Entry, files: Change[]): Promise<Survival[]> => {
    const edits = mixed.map(([file, { committed, disk }]) => {
      return { path: file.path, without: committed, with: disk, now: later(file) };
    });
    return measureSurvival(comparison.store, edits, { files });
  };
  const [then, now] = mixed.length
    ? await Promise.all([measure(({ version }) => version, []), measure(({ now }) => now, changes)])
    : [[], []];
  for (const [at, [file]] of mixed.entries()) beneath.set(file, { then: then[at]!, now: now[at]! });
  return { beneath, commits: new Set(runs.flatMap(({ attempt }) => attempt.commits)) };
}

/** Newest first. */
function runsOfSession({ store, root }: Comparison, { id, host }: Dispatch): EarlierRun[] {
  const { values } = readEachLog(store.repository, (log): EarlierRun | [] => {
    const start = log.latest('start')!;
    const isOurs = log.id !== id && start.root === root && start.host?.session === host?.session;
    const attempt = isOurs ? log.latest('attempt', ['start']) : undefined;
    if (!attempt) return [];
    const wrote = new Map(attempt.written?.map(({ path, entry }) => [path, entry]));
    return { start, attempt, wrote };
  });
  return values.flat().sort((a, b) => b.attempt.snapshot.taken_at - a.attempt.snapshot.taken_at);
}

/**
 * The file as it was before the agents' runs wrote it. Undefined if it had no uncommitted work then,
 * and `top` itself if no run wrote `top`.
 */
async function versionBeneath(
  top: Versions,
  runs: EarlierRun[],
  { store, stashed }: { store: ObjectStore; stashed: (id: string) => Promise<Versions[]> },
): Promise<Versions | undefined> {
  let version = top;
  for (const run of runs) {
    const { start } = run;
    const { path, disk } = version;
    if (!run.wrote.has(path) || !(await isAsLeftBy(run, version, store))) continue;
    const [stash] = start.landmarks.stashes ?? [];
    const found = [...dirtyFilesOf(start.snapshot), ...(stash ? await stashed(stash.id) : [])];
    // The run may have moved the file, or taken it out of the stash.
    const earlier =
      found.find((file) => file.path === path) ??
      found.find((file) => disk !== null && file.disk?.oid === disk.oid) ??
      (await sourceOfMove(version, found, run, store));
    if (!earlier) return undefined;
    version = earlier;
  }
  return version;
}

/** Of the files that a run found and removed, the one that it moved to this name and then edited. */
async function sourceOfMove(
  { path, committed, disk }: Versions,
  found: Versions[],
  { wrote }: EarlierRun,
  store: ObjectStore,
): Promise<Versions | undefined> {
  const removed = found.filter((file) => file.disk && wrote.get(file.path) === null);
  if (committed || !disk || !removed.length) return undefined;
  const { rewrites } = await measureChanges(store, [
    ...removed.map((file) => changeOf(file.path, file.disk, null)),
    changeOf(path, null, disk),
  ]);
  return removed.find((file) => file.path === rewrites[0]?.from);
}

/**
 * Whether a file is as a run left it. It still is after a server has written on in its log, or
 * `git pull --autostash` has carried the edit over to a new commit.
 */
async function isAsLeftBy(run: EarlierRun, now: Versions, store: ObjectStore): Promise<boolean> {
  if (sameEntry(run.wrote.get(now.path)!, now.disk) || isLog(now.path)) return true;
  const earlier = run.attempt.snapshot.top.dirty.find(({ path }) => path === now.path);
  if (!earlier) return false;
  const carried = await withCarriedEdit(store, [{ earlier, later: now }]);
  return carried.length > 0;
}

function stashReader(root: string): (id: string) => Promise<Versions[]> {
  const known = new Map<string, Versions[]>();
  return async (id) => {
    if (!known.has(id)) known.set(id, await filesOfStash(root, id));
    return known.get(id)!;
  };
}

/** A stash's third parent holds its untracked files. Git may have pruned a stash that was dropped. */
async function filesOfStash(root: string, id: string): Promise<Versions[]> {
  const [base, untracked] = await Promise.all([1, 3].map((n) => resolveCommit(root, `${id}^${n}`)));
  const files = [
    ...(base ? await diffCommits(root, base, id) : []),
    ...(untracked ? await diffCommits(root, null, untracked) : []),
  ];
  return files.map(([path, { before, after }]) => ({ path, committed: before, disk: after }));
}
