import type { Attempt } from '../contract/dispatch.ts';

/** A dropped stash or branch is no file, but its finding says how to undo it. */
export function changedSomething(attempt: Attempt): boolean {
  const { changes, doubtful, commits, ignored = [], grade } = attempt;
  const losses = grade.findings.filter(({ undo }) => undo);
  return [changes, doubtful, commits, ignored, losses].some(({ length }) => length);
}
