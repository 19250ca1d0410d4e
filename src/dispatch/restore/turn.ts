// `restore --turn`: which files a turn changed, and which of them are no longer as it left them.
import path from 'node:path';
import type { Attempt, FileState } from '../../contract/dispatch.ts';
import { ReturnslipError } from '../../contract/errors.ts';
import { changesBetween, pathsOf } from '../../git/changes.ts';
import { covers, MODE, sameEntry, statEntry } from '../../git/entry.ts';
import { ignoredEntriesOf } from '../../git/ignored.ts';
import type { ObjectStore } from '../../git/objects.ts';
import type { Repository } from '../../git/repository.ts';
import { type Dispatch, readDispatch, snapshotFor } from '../../store/dispatch.ts';
import { keptObjects } from '../../store/files.ts';
import { findLog, isTurnId, LAST, lastLog, type Log, readEachLog } from '../../store/log.ts';
import { changedSince } from '../../store/changed-since.ts';
import { lookAt } from '../../system/files.ts';
import { type PathKey, pathKeyIn } from '../../system/letter-case.ts';
import { planRestore, type RestorePlan } from './plan.ts';
import { asFound } from './source.ts';

/** After an interrupt, `last` must not pass over the run that was cut off, though it has no grade. */
export async function logToRestore(here: Repository, id: string): Promise<Log> {
  if (id !== LAST) return findLog(here, id);
  const graded = lastLog(here);
  const { values } = readEachLog(here, (log) => {
    // A turn is closed with no grade if the next prompt comes hours later.
    const isUngraded = log.endedAt === undefined || (isTurnId(log.id) && !log.gradedAt);
    const isLater = isUngraded && log.activeAt > (graded?.gradedAt ?? 0);
    return isLater && log.latest('start')!.root === here.root ? [readDispatch(log)] : [];
  });
  for (const dispatch of values.flat().sort((a, b) => b.log.activeAt - a.log.activeAt)) {
    const now = await snapshotFor(keptObjects(here), dispatch);
    if ((await changesBetween(here.root, dispatch.snapshot, now)).length) return dispatch.log;
  }
  return graded ?? findLog(here, id);
}

export async function planTurn(
  store: ObjectStore,
  dispatch: Dispatch,
  named: string[],
): Promise<RestorePlan> {
  const { id, root, lastAttempt: ending } = dispatch;
  if (ending?.root !== root) {
    const cause = `dispatch ${id} has not been graded, so its changes are not known`;
    throw new ReturnslipError('dispatch', `${cause}. ${adviceWithoutGrade(dispatch)}`);
  }
  const attempts = [...attemptsOfHelpers(store.repository, dispatch), ending];
  const changed = pathsOf(attempts.flatMap(filesOf));

  const found = await asFound(dispatch, store);
  const watched = new Set(pathsOf(found.ignored));
  const only = changed.filter((name) => !watched.has(name));
  const harmed = changed.filter((name) => watched.has(name));
  const plan = await planRestore(store, { ...found, only, harmed, unwatched: [] }, named);

  const keyOf = pathKeyIn(root);
  // This comes after the plan, whose fingerprints let the writer notice any later change.
  const moved = await changedAfterwards(attempts, keyOf);
  const wasIgnored = new Set(ignoredEntriesOf(found.snapshot));
  const unwatched = new Set(only.filter((name) => covers(wasIgnored, name)));
  const obstacles = plan.versions.flatMap(({ path: name, entry }) => {
    if (moved.has(name)) {
      return { path: name, reason: 'it has changed since. Name it without --turn to overwrite it' };
    }
    const mayHaveExisted = !entry && unwatched.has(name);
    return mayHaveExisted ? { path: name, reason: 'git ignored it, and no copy was kept' } : [];
  });
  // Both halves of a rename by case go, or neither.
  const leftAlone = new Set(pathsOf(obstacles).map(keyOf));
  return {
    versions: plan.versions.filter((version) => !leftAlone.has(keyOf(version.path))),
    obstacles: [...plan.obstacles, ...obstacles],
  };
}

function adviceWithoutGrade({ host, log }: Dispatch): string {
  if (host?.is_turn && !log.isRunning) return 'Name files without --turn.';
  const first = host?.is_turn ? 'Send its session any prompt' : 'Have it graded';
  return `${first} first, or name files without --turn.`;
}

function filesOf({ changes, doubtful, ignored = [] }: Attempt): FileState[] {
  return [...changes, ...doubtful, ...ignored].filter(({ entry }) => entry?.mode !== MODE.gitlink);
}

/**
 * Compares each file with the last run that changed it, and not with the turn's end. The person may
 * have edited a helper's file while the turn went on.
 */
async function changedAfterwards(attempts: Attempt[], keyOf: PathKey): Promise<Set<string>> {
  const [moved, seen] = [new Set<string>(), new Set<string>()];
  for (const attempt of attempts.toSorted((a, b) => b.snapshot.taken_at - a.snapshot.taken_at)) {
    const names = pathsOf(filesOf(attempt)).filter((name) => !seen.has(name));
    if (!names.length) continue;
    // A later `NOTES.md` may stand where the turn removed `notes.md`.
    const differing = new Set((await changedSince(attempt)).map(keyOf));
    for (const { path: name, entry } of attempt.ignored ?? []) {
      const stat = lookAt(path.join(attempt.root, name));
      if (!sameEntry(entry, stat ? statEntry(stat) : null)) differing.add(keyOf(name));
    }
    for (const name of names) {
      seen.add(name);
      if (differing.has(keyOf(name))) moved.add(name);
    }
  }
  return moved;
}

/** The grades of the subagents that ran wholly within a turn, whose changes count as the turn's. */
function attemptsOfHelpers(repository: Repository, { host, root, log }: Dispatch): Attempt[] {
  if (!host?.is_turn) return [];
  const [from, to] = [log.entries[0]!.at, log.gradedAt];
  const attemptOf = (other: Log): Attempt | [] => {
    const isWithin = other.entries[0]!.at >= from && other.gradedAt <= to;
    const isHelper = isWithin && other.latest('start')?.host?.session === host.session;
    const attempt = isHelper ? other.latest('attempt', ['start']) : undefined;
    return attempt?.root === root ? attempt : [];
  };
  return readEachLog(repository, attemptOf, { turns: false }).values.flat();
}
