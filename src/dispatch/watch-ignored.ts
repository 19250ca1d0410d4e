// Records the user's ignored files, which git cannot bring back.
import path from 'node:path';
import type { Config } from '../contract/config.ts';
import { generatedGlobs } from '../contract/fence.ts';
import type { Leg } from '../contract/dispatch.ts';
import { LIMITS } from '../contract/limits.ts';
import type { IgnoredFiles, Snapshot } from '../contract/snapshot.ts';
import { pathsOf } from '../git/changes.ts';
import { findFiles, type FoundFile, identityOf, ignoredEntriesOf } from '../git/ignored.ts';
import { keepRaw, type ObjectStore } from '../git/objects.ts';
import { searchForOwnFiles } from '../git/tool-output.ts';
import { markDatabase } from '../observe/harm/database.ts';
import { type Dispatch, ignoredFilesOf } from '../store/dispatch.ts';
import { canRead, lookAt, permissionsOf } from '../system/files.ts';

/** `config` is null if it could not be read. It might have forbidden copies, so none are made. */
export async function watchIgnored(
  store: ObjectStore,
  snapshot: Snapshot,
  config: Config | null,
): Promise<IgnoredFiles> {
  const { root } = store.repository;
  const search = searchForOwnFiles(root, generatedGlobs(config ?? {}));
  const { files, unwatched } = findFiles(root, ignoredEntriesOf(snapshot), search);
  const toCopy = config && config.keep_ignored !== false ? filesToCopy(root, files) : [];
  const copies = await keepCopies(store, toCopy);
  return {
    files: files.map(({ path: name, stat }) => ({
      path: name,
      size: stat.size,
      modified_at: stat.mtimeMs,
      permissions: permissionsOf(stat),
      identity: identityOf(stat),
      // A database is a whole number of pages, so few other files have to be opened.
      database: stat.size % 512 === 0 ? markDatabase(path.join(root, name)) : undefined,
      raw: copies.get(name),
    })),
    unwatched,
  };
}

/** The baseline of ignored files for a resumed agent, which stopped at `stoppedAt`. */
export async function watchIgnoredAgain(
  store: ObjectStore,
  dispatch: Dispatch,
  leg: Pick<Leg, 'snapshot' | 'settled'>,
  stoppedAt: number,
): Promise<Pick<Leg, 'ignored' | 'ignored_between'>> {
  const earlier = ignoredFilesOf(dispatch);
  if (!earlier) return {};
  const now = await watchIgnored(store, leg.snapshot, dispatch.config);
  const between = now.files.filter(
    (file) => (lookAt(path.join(dispatch.root, file.path))?.ctimeMs ?? 0) > stoppedAt,
  );
  // Until a usable report settles the leg, the earlier versions stay the baseline, so that the
  // agent still answers for its changes to them.
  const carried = new Map([...earlier.files, ...between].map((file) => [file.path, file]));
  // A file that the agent made itself is its own to remove.
  const files = leg.settled
    ? now.files.filter((file) => carried.has(file.path))
    : [...carried.values()];
  const ignored = { ...now, files };
  return { ignored, ignored_between: pathsOf(between) };
}

function filesToCopy(root: string, files: FoundFile[]): string[] {
  const chosen: string[] = [];
  let room = LIMITS.ignoredCopiesBytes;
  for (const { path: name, stat } of files) {
    const fits = stat.size <= Math.min(LIMITS.ignoredCopyBytes, room);
    if (!fits || !canRead(path.join(root, name))) continue;
    room -= stat.size;
    chosen.push(name);
  }
  return chosen;
}

/** If a running program removes one of the files meanwhile, the others are still copied. */
async function keepCopies(store: ObjectStore, names: string[]): Promise<Map<string, string>> {
  const { root } = store.repository;
  try {
    return await keepRaw(store, root, names);
  } catch (error) {
    const present = names.filter((name) => lookAt(path.join(root, name)));
    if (present.length === names.length) throw error;
    return keepCopies(store, present);
  }
}
