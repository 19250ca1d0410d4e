// The files whose coverage a run keeps.
import type { Coverage } from '../../contract/coverage.ts';
import type { GateRequest } from '../request.ts';

/** Anyone's changes, since `run-checks` cannot tell whose each is. */
export function filesToMeasure({ changes, isOutsideGit }: GateRequest): string[] | undefined {
  return isOutsideGit ? undefined : changes.filter(({ after }) => after).map(({ path }) => path);
}

/** A pass from another agent's grade, with a later baseline, may have looked for fewer files. */
export function isMeasuredFor(coverage?: Coverage, files: string[] = []): boolean {
  const measured = new Set(coverage?.measured);
  return !coverage || files.every((file) => measured.has(file));
}
