// The files that `restore` has brought back, going by its undo points and not by the disk. A restored
// file counts as back even if it was edited or deleted afterwards.
import type { Repository } from '../git/repository.ts';
import { readUndoPoints, type UndoPoint } from '../store/undo-points.ts';

export class Restorations {
  readonly #repository: Repository;
  #undoPoints?: UndoPoint[];

  constructor(repository: Repository) {
    this.#repository = repository;
  }

  /** Whether a file was restored from a record since a time, and that was not undone. */
  has(file: string, wanted: { source: string; since: number; isGraded?: boolean }): boolean {
    this.#undoPoints ??= readUndoPoints(this.#repository);
    return this.#undoPoints.some(
      ({ id, at, source, isGraded, paths }) =>
        source === wanted.source &&
        isGraded === (wanted.isGraded ?? false) &&
        at >= wanted.since &&
        paths.has(file) &&
        !this.has(file, { source: id, since: at }),
    );
  }
}
