// Writes the events that open a dispatch, and each later leg of it.
import type { Brief } from '../contract/brief.ts';
import type { Config } from '../contract/config.ts';
import type { Start, Terms } from '../contract/dispatch.ts';
import { artifactPrefix } from '../contract/roles.ts';
import { changesBetween } from '../git/changes.ts';
import { commitsBetween } from '../git/commits.ts';
import type { ObjectStore } from '../git/objects.ts';
import { snapshotOfFolder } from '../git/plain-folder.ts';
import { readRefsAtStart } from '../git/refs.ts';
import type { Repository } from '../git/repository.ts';
import { takeSnapshot } from '../git/snapshot.ts';
import { watchedIn } from '../git/watched.ts';
import { type Dispatch, snapshotFor } from '../store/dispatch.ts';
import { keptObjects } from '../store/files.ts';
import { watchIgnored, watchIgnoredAgain } from './watch-ignored.ts';

/** The part of a `start` event that is read from the disk. */
type StartState = Pick<Start, 'root' | 'snapshot' | 'landmarks' | 'ignored'>;

/** The config is a promise, as git reads the worktree while it is parsed. */
export async function takeBaseline(
  store: ObjectStore,
  parsing: Promise<Config | null>,
): Promise<StartState> {
  const [snapshot, landmarks, config] = await Promise.all([
    takeSnapshot(store, { exact: true }),
    readRefsAtStart(store.repository),
    parsing,
  ]);
  const ignored = await watchIgnored(store, snapshot, config);
  return { root: store.repository.root, snapshot, landmarks, ignored };
}

/** For a folder outside git. */
export function baselineOfFolder(root: string): StartState {
  const landmarks = { tips: [], worktrees: [], reflog: null, exclude: '' };
  return { root, snapshot: snapshotOfFolder(root), landmarks };
}

export async function watchArtifact(
  repository: Repository,
  brief: Brief,
): Promise<Terms['watched']> {
  if (artifactPrefix(brief) === undefined) return undefined;
  const { top } = await takeSnapshot(keptObjects(repository), { brief });
  const prefixes = watchedIn(top, brief);
  const files = top.dirty.filter(({ path }) => prefixes.some((prefix) => path.startsWith(prefix)));
  return { root: repository.root, files };
}

export async function recordLeg(store: ObjectStore, dispatch: Dispatch): Promise<void> {
  const { log } = dispatch;
  const { root } = store.repository;
  const snapshot = await snapshotFor(store, dispatch, { exact: true });
  // If the last leg was not graded, the agent's changes cannot be told from later ones by others.
  const attempt = log.latest('attempt', ['start', 'leg', 'sent-back']);
  const ended = attempt?.root === root ? attempt.snapshot : snapshot;
  const [from, to] = [ended.top.head, snapshot.top.head];
  const [changes, commits, dropped] = await Promise.all([
    changesBetween(root, ended, snapshot),
    commitsBetween(root, from, to),
    commitsBetween(root, to, from),
  ]);
  const own = new Set(attempt?.changes.map(({ path }) => path));
  const standing = log.standingAttempt();
  // A hook's receipt settles the leg. One from a shell does not, as a report may still follow it.
  const settled = standing?.receipt
    ? dispatch.host !== undefined
    : standing?.grade.status === 'usable';
  log.append('leg', {
    snapshot,
    settled,
    landmarks: await readRefsAtStart(store.repository),
    ...(await watchIgnoredAgain(store, dispatch, { snapshot, settled }, ended.taken_at)),
    between: changes
      .filter(({ path, inside }) => !own.has(path) && !inside)
      .map(({ path, before, after }) => ({ path, before, after })),
    own: attempt?.changes ?? [],
    overwritten: changes
      .filter(({ path, inside }) => own.has(path) || inside)
      .map(({ path }) => path),
    commits: [...commits],
    dropped: [...dropped],
  });
}

/** A later brief changes the keys that it gives. `allow` or `forbid` replaces the whole fence. */
export function amendTerms(terms: Terms, later: Brief): Terms {
  const fence = (later.allow ?? later.forbid) && { allow: undefined, forbid: undefined };
  return {
    ...terms,
    is_briefed: true,
    by_config_only: false,
    brief: { ...terms.brief, ...fence, ...later },
  };
}
