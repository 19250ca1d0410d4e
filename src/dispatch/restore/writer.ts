// The one writer of the user's files, for `restore` and `jobs apply`. It saves an undo point, then
// drafts every file, and only then changes the tree.
import { mkdtempSync } from 'node:fs';
import path from 'node:path';
import { messageOf, ReturnslipError } from '../../contract/errors.ts';
import { pathsOf } from '../../git/changes.ts';
import type { ObjectStore } from '../../git/objects.ts';
import type { Repository } from '../../git/repository.ts';
import { keptObjects } from '../../store/files.ts';
import { pathKeyIn } from '../../system/letter-case.ts';
import { groupBy } from '../../text/group.ts';
import { someOf } from '../../text/safe-text.ts';
import { type Drafted, writeDrafts } from './draft.ts';
import { requireWayBack } from './other-spellings.ts';
import {
  discard,
  putInPlace,
  removeEmptiedFolders,
  requireRoom,
  requireUnchanged,
} from './place.ts';
import { closeUndo, type Origin, recordUndo, saveCurrent } from './undo.ts';
import type { Version, Write } from './versions.ts';

/** How many files share one run of git, and so are in memory together. */
const BATCH = 64;

export interface WriteControl {
  /** Called with the undo point's id, before the first file is written. */
  onSaved?: (undo: string) => void;
  /** Stops the write while files are being prepared. Once the first is in place, the rest follow. */
  signal?: AbortSignal;
}

interface WriteRequest extends WriteControl {
  /** The repository that keeps the undo point. */
  here: Repository;
  /** The worktree to write in, and the content of the versions. */
  store: ObjectStore;
  versions: Write[];
  /** The record that the versions are from. */
  origin?: Origin;
  /** Change no file unless all are ready, as they make sense only together. */
  together?: boolean;
}

export interface Obstacle {
  path: string;
  reason: string;
}

interface Writing {
  written: Version[];
  obstacles: Obstacle[];
  /** The id of the undo point, which has the earlier content of the written paths. */
  undo?: string;
}

export async function writeFiles(request: WriteRequest): Promise<Writing> {
  const { here, store, versions, together, signal, onSaved } = request;
  const { root } = store.repository;
  const kept = { ...keptObjects(here), repository: store.repository };
  const steps = new Steps(together, signal);

  const removed = new Set(pathsOf(versions.filter(({ entry }) => !entry)));
  const possible = steps.each(versions, (version) => requireRoom(root, version, removed));
  const saved = await steps.inBatches(possible, (batch) => saveCurrent(kept, batch));
  if (!saved.length || steps.hasStopped) return { written: [], obstacles: steps.obstacles };

  const undo = await recordUndo(
    here,
    kept,
    saved.map((file) => file.saved),
  ).catch((error: unknown) => {
    const cause = `no undo point could be saved: ${messageOf(error)}`;
    throw new ReturnslipError('dispatch', `${cause}. Nothing was changed.`);
  });
  onSaved?.(undo.id);

  // The object store is private, is swept by `prune`, and is nearly always on the tree's device.
  const scratch = mkdtempSync(path.join(kept.folder, 'tmp_'));
  let written: Drafted[] = [];
  try {
    const drafts = await steps.inBatches(saved, (batch) => writeDrafts(store, scratch, batch));
    signal?.throwIfAborted();
    if (together) steps.each(drafts, (file) => requireUnchanged(root, file));
    // Removals go first, so that a file and a folder can change places.
    const ordered = drafts.toSorted((a, b) => Number(a.entry !== null) - Number(b.entry !== null));
    const isDrafted = new Set(pathsOf(drafts));
    const failed = versions.filter((version) => !isDrafted.has(version.path));
    const keyOf = pathKeyIn(root);
    const comingBack = new Set(pathsOf(drafts.filter(({ entry }) => entry)).map(keyOf));
    written = steps.each(ordered, (file) => {
      requireWayBack(file, failed, keyOf);
      putInPlace(root, file);
      // An emptied `Docs` goes at once, so that the writes that follow can make `docs`.
      if (!file.entry && comingBack.has(keyOf(file.path))) removeEmptiedFolders(root, file.path);
    });
  } finally {
    closeUndo(undo, pathsOf(written), request.origin);
    discard(scratch);
  }
  for (const { path: name, entry } of written) if (!entry) removeEmptiedFolders(root, name);
  const isWritten = new Set(pathsOf(written));
  return {
    written: versions.filter((version) => isWritten.has(version.path)),
    obstacles: steps.obstacles,
    undo: undo.id,
  };
}

export function describeObstacles(obstacles: Obstacle[]): string {
  return [...groupBy(obstacles, ({ reason }) => reason)]
    .map(([reason, files]) => `${someOf(pathsOf(files))}: ${reason}`)
    .join('; ');
}

/** Takes files through the writer's steps. A file whose step throws becomes an obstacle. */
class Steps {
  readonly obstacles: Obstacle[] = [];
  readonly #together: boolean;
  readonly #signal?: AbortSignal;

  constructor(together = false, signal?: AbortSignal) {
    this.#together = together;
    this.#signal = signal;
  }

  get hasStopped(): boolean {
    return this.#together && this.obstacles.length > 0;
  }

  /** Gives the files that passed. A failure does not end the step, so that every obstacle is named. */
  each<File extends Version>(files: File[], step: (file: File) => void): File[] {
    if (this.hasStopped) return [];
    const passed: File[] = [];
    for (const file of files) {
      try {
        step(file);
        passed.push(file);
      } catch (error) {
        this.obstacles.push({ path: file.path, reason: messageOf(error) });
      }
    }
    return passed;
  }

  /** A batch that fails is tried again file by file, to learn which one is at fault. */
  async inBatches<File extends Version, Result>(
    files: File[],
    step: (batch: File[]) => Promise<Result[]>,
    size = BATCH,
  ): Promise<Result[]> {
    const results: Result[] = [];
    for (let at = 0; at < files.length && !this.hasStopped; at += size) {
      this.#signal?.throwIfAborted();
      const batch = files.slice(at, at + size);
      try {
        results.push(...(await step(batch)));
      } catch (error) {
        if (batch.length > 1) results.push(...(await this.inBatches(batch, step, 1)));
        else this.obstacles.push({ path: batch[0]!.path, reason: messageOf(error) });
      }
    }
    return results;
  }
}
