import type { Attempt } from '../contract/dispatch.ts';

/** A dropped stash or branch changes no file, so a finding with an undo command counts too. */
export function changedSomething(attempt: Attempt): boolean {
  const { changes, doubtful, commits, ignored = [], grade } = attempt;
  const losses = grade.findings.filter(({ undo }) => undo);
  return [changes, doubtful, commits, ignored, losses].some(({ length }) => length);
}
