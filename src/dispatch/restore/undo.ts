// Saves the files that the writer is about to replace.
import type { Mark } from '../../contract/dispatch.ts';
import type { DirtyFile } from '../../contract/snapshot.ts';
import { pathsOf } from '../../git/changes.ts';
import { MODE } from '../../git/entry.ts';
import { readIntact } from '../../git/intact.ts';
import { keepContents, type ObjectStore } from '../../git/objects.ts';
import { readRefsAtStart } from '../../git/refs.ts';
import type { Repository } from '../../git/repository.ts';
import { cleanTree, snapshotOfCommit } from '../../git/snapshot.ts';
import { Log } from '../../store/log.ts';
import { permissionsOf } from '../../system/files.ts';
import { randomName } from '../../system/random-name.ts';
import { type Current, readCurrent } from './current.ts';
import type { Write } from './versions.ts';

export type Origin = Pick<Mark, 'source' | 'graded'>;

export interface Replacement extends Write {
  saved: DirtyFile;
}

export async function saveCurrent(store: ObjectStore, versions: Write[]): Promise<Replacement[]> {
  const currents = versions.map(({ path }) => readCurrent(store.repository.root, path));
  const present = currents.filter((current) => current !== undefined);
  const ids = await keepContents(
    store,
    present.map(({ content }) => content),
  );
  // Git does not write an object that it seems to have, even a damaged one.
  await readIntact(store, ids);
  return versions.map((version, index) => {
    const current = currents[index];
    const state = current ? stateOf(current, ids[present.indexOf(current)]!) : { disk: null };
    const saved = { path: version.path, committed: null, ...state };
    return { ...version, saved };
  });
}

function stateOf({ stat }: Current, oid: string): Pick<DirtyFile, 'disk' | 'raw' | 'permissions'> {
  if (stat.isSymbolicLink()) return { disk: { mode: MODE.link, oid } };
  const mode = stat.mode & 0o100 ? MODE.executable : MODE.file;
  return { disk: { mode, oid }, raw: oid, permissions: permissionsOf(stat) };
}

/** An undo point is stored like a dispatch, so that `restore` itself can go back to it. */
export async function recordUndo(
  here: Repository,
  { repository }: ObjectStore,
  dirty: DirtyFile[],
): Promise<Log> {
  const log = new Log(here, randomName());
  const top = { ...cleanTree('', null), dirty };
  const landmarks = await readRefsAtStart(repository);
  // Written first: after a kill, a start alone would pass for an agent that is still at work.
  log.append('restored', { paths: pathsOf(dirty) });
  log.append('start', {
    root: repository.root,
    config: null,
    snapshot: { ...snapshotOfCommit(null), taken_at: Date.now(), top },
    landmarks,
  });
  log.append('stopped', {});
  return log;
}

/**
 * Narrows the undo point to the files that were written, and names their source. Otherwise an undo
 * would overwrite a file that was left alone because the person had just saved it, and a restore that
 * was killed would pass for a finished one.
 */
export function closeUndo(log: Log, paths: string[], origin?: Origin): void {
  try {
    log.append('restored', { paths, ...origin });
  } catch {
    // On a full disk the first list of paths stands, and it includes all of these.
  }
}

export function undoCommand(id: string): string {
  return `returnslip restore ${id}`;
}
