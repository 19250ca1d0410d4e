// A run keeps the coverage of the changed files only.
import type { Coverage } from '../../contract/coverage.ts';
import type { GateRequest } from '../request.ts';

/** Everyone's changes count, since `run-checks` cannot tell who made each. */
export function filesToMeasure({ changes, isOutsideGit }: GateRequest): string[] | undefined {
  return isOutsideGit ? undefined : changes.filter(({ after }) => after).map(({ path }) => path);
}

/** A pass from another agent's grade may have had a later baseline, and so measured fewer files. */
export function isMeasuredFor(coverage?: Coverage, files: string[] = []): boolean {
  const measured = new Set(coverage?.measured);
  return !coverage || files.every((file) => measured.has(file));
}
