// What `restore` has brought back, as its undo points tell. That holds whatever became of the file later.
import type { Repository } from '../git/repository.ts';
import { readEachLog } from '../store/log.ts';

interface Restoration {
  /** Its undo point. */
  id: string;
  at: number;
  /** The record that it restored from, and whether it took the agent's version. */
  source?: string;
  isGraded: boolean;
  paths: Set<string>;
}

export class Restorations {
  readonly #repository: Repository;
  #all?: Restoration[];

  constructor(repository: Repository) {
    this.#repository = repository;
  }

  /** Whether a file was restored from a record since a time, and that was not undone. */
  cover(file: string, wanted: { source: string; since: number; isGraded?: boolean }): boolean {
    this.#all ??= this.#read();
    return this.#all.some(
      ({ id, at, source, isGraded, paths }) =>
        source === wanted.source &&
        isGraded === (wanted.isGraded ?? false) &&
        at >= wanted.since &&
        paths.has(file) &&
        !this.cover(file, { source: id, since: at }),
    );
  }

  #read(): Restoration[] {
    const { values } = readEachLog(
      this.#repository,
      (log): Restoration[] => {
        const last = log.all('restored').at(-1);
        if (!last) return [];
        const { source, graded = false, paths } = log.read(last);
        return [{ id: log.id, at: last.at, source, isGraded: graded, paths: new Set(paths) }];
      },
      { turns: false },
    );
    return values.flat();
  }
}
