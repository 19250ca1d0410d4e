// Marks the checks whose test results could not be read, so that `doctor` can tell without running
// them.
import { existsSync, rmSync } from 'node:fs';
import { isLockfileCheck, mayRunTests } from '../ecosystems/commands.ts';
import type { Repository } from '../git/repository.ts';
import { ifWritable, stateFolder, writeRecord } from '../store/files.ts';
import { digest } from '../text/digest.ts';
import { type CheckRun, isUnreadable } from './run.ts';
import type { NamedCheck } from './select.ts';

/** A failure with no results is left out, as the code may not have compiled. */
function unreadableAmong(runs: CheckRun[], checks: NamedCheck[]): CheckRun[] {
  const ofLockfiles = checks.filter(isLockfileCheck).map(({ name }) => name);
  // Where no check has results, any that is not a linter may be the one that runs the tests.
  const isNoneRead = !runs.some(({ results }) => results);
  return runs
    .filter(({ name }) => !ofLockfiles.includes(name))
    .filter(({ result, results, showsTests }) => results ?? showsTests ?? result === 'pass')
    .filter((run) => isUnreadable(run) || (isNoneRead && mayRunTests(run.command)));
}

/** Sets or clears each check's mark, and returns the names of the marked ones. */
export function markUnreadable(
  repository: Repository,
  checks: NamedCheck[],
  runs: CheckRun[],
): string[] {
  const unreadable = unreadableAmong(runs, checks);
  for (const run of runs) {
    const check = checks.find(({ name }) => name === run.name);
    if (!check) continue;
    const file = markOf(repository, check);
    if (unreadable.includes(run)) ifWritable(() => writeRecord(file, { version: 1 }));
    else if (run.results ?? run.result === 'pass') ifWritable(() => rmSync(file, { force: true }));
  }
  return unreadable.map(({ name }) => name);
}

export function wasUnreadable(repository: Repository, check: NamedCheck): boolean {
  return existsSync(markOf(repository, check));
}

function markOf(repository: Repository, { name, run, cwd, junit }: NamedCheck): string {
  const key = digest(JSON.stringify([name, run, cwd, junit]));
  return stateFolder(repository, 'passes', `unreadable-${key}.json`);
}
