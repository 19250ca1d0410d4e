// Reads each worktree as it is now, to compare stored grades with. Nothing is added to the store.
import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Attempt } from '../contract/dispatch.ts';
import type { Entry, Snapshot } from '../contract/snapshot.ts';
import { withRecordedObjects } from '../dispatch/diff.ts';
import { changeOf, pathsOf, stateMatcher } from '../git/changes.ts';
import { covers, MODE, sameEntry } from '../git/entry.ts';
import type { ObjectStore } from '../git/objects.ts';
import { openRepository, type Repository } from '../git/repository.ts';
import { filesOfSnapshot } from '../git/snapshot-files.ts';
import { takeSnapshot } from '../git/snapshot.ts';
import { changedInSnapshot, changedSince } from '../store/changed-since.ts';

/** Nothing for a worktree that is gone. */
export type TreeAt = (root: string) => Promise<TreeNow | undefined>;

export function withTreesNow<Result>(
  repository: Repository,
  use: (treeAt: TreeAt) => Promise<Result>,
): Promise<Result> {
  return withRecordedObjects(repository, (recorded) => {
    const trees = new Map<string, Promise<TreeNow | undefined>>();
    const read = async (root: string): Promise<TreeNow> => {
      const store = { ...recorded, repository: await openRepository(root) };
      const snapshot = await takeSnapshot(store);
      return new TreeNow(store, snapshot, await filesOfSnapshot(root, snapshot));
    };
    return use((root) => {
      if (!trees.has(root)) {
        // A removed worktree may leave its `.git` file behind, which then leads nowhere.
        const isThere = existsSync(path.join(root, '.git'));
        trees.set(root, isThere ? read(root).catch(() => undefined) : Promise.resolve(undefined));
      }
      return trees.get(root)!;
    });
  });
}

export class TreeNow {
  readonly store: ObjectStore;
  readonly #snapshot: Snapshot;
  readonly #files: Map<string, Entry>;
  /** Ignored paths and unedited submodules, whose files the snapshot does not have. */
  readonly #unlisted: Set<string>;

  constructor(store: ObjectStore, snapshot: Snapshot, files: Map<string, Entry>) {
    this.store = store;
    this.#snapshot = snapshot;
    this.#files = files;
    const submodules = [...files].filter(([, entry]) => entry?.mode === MODE.gitlink);
    this.#unlisted = new Set([...snapshot.top.ignored, ...submodules.map(([name]) => `${name}/`)]);
  }

  entryOf(file: string): Entry {
    return this.#files.get(file) ?? null;
  }

  /** The agent's files that are no longer as they were graded, or as the checks left them. */
  async movedSince(attempt: Attempt): Promise<string[] | null> {
    const { changes, check_output } = attempt;
    const isAsChecksLeftIt = stateMatcher(check_output);
    const moved = pathsOf(
      changes.filter(({ path: file, entry }) => {
        const now = this.entryOf(file);
        return !sameEntry(entry, now) && !isAsChecksLeftIt(changeOf(file, entry, now));
      }),
    );
    if (!moved.some((file) => !this.#files.has(file) && covers(this.#unlisted, file))) return moved;
    // An ignored file, or one in a submodule, only seems gone from this snapshot, so a fuller one is
    // taken. That fails if the graded commit was pruned.
    const changed = await changedSince(attempt, this.store).catch(() => null);
    return changed && moved.filter((file) => changed.includes(file));
  }

  /** Every file that has changed since a grade, whoever's. Nothing if the graded commit was pruned. */
  changedSince(attempt: Attempt): Promise<string[] | undefined> {
    return changedInSnapshot(attempt, this.#snapshot).catch(() => undefined);
  }
}
