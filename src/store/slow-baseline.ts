// A mark that a turn's baseline was given up, so that a huge tree does not hold up every prompt.
// bin/idle.cjs looks at it too.
import { rmSync } from 'node:fs';
import path from 'node:path';
import { LIMITS } from '../contract/limits.ts';
import type { Repository } from '../git/repository.ts';
import { lookAt } from '../system/files.ts';
import { readJsonFile } from '../text/json.ts';
import { stateFolder, writeRecord } from './files.ts';

interface SlowMark {
  version: 1;
  /** How many baselines in a row were given up. */
  times: number;
}

/** One slow baseline may be a cold disk, so the next is tried, though only for this long. */
const SECOND_TRY_MS = 500;

/** Each worktree has its own mark, as the untracked files that slow one may not be in another. */
function fileOf(repository: Repository): string {
  const { gitDir, commonDir } = repository;
  const worktree = gitDir === commonDir ? '' : `-${path.basename(gitDir)}`;
  return stateFolder(repository, `slow-baseline${worktree}.json`);
}

/** When the last turn's baseline was given up, if it was. */
export function givenUpAt(repository: Repository): Date | undefined {
  return lookAt(fileOf(repository))?.mtime;
}

function timesGivenUp(repository: Repository): number {
  return Number(readJsonFile<SlowMark>(fileOf(repository))?.times) || 0;
}

/** How many milliseconds a prompt may wait for its baseline now. With 0, none is tried. */
export function baselineTimeLimit(repository: Repository): number {
  const age = Date.now() - (givenUpAt(repository)?.getTime() ?? 0);
  if (Math.abs(age) > LIMITS.slowBaselinePauseMinutes * 60_000) {
    return LIMITS.baselineSeconds * 1000;
  }
  return timesGivenUp(repository) > 1 ? 0 : SECOND_TRY_MS;
}

export function markSlow(repository: Repository): void {
  const mark: SlowMark = { version: 1, times: timesGivenUp(repository) + 1 };
  writeRecord(fileOf(repository), mark);
}

export function unmarkSlow(repository: Repository): void {
  if (givenUpAt(repository)) rmSync(fileOf(repository), { force: true });
}
