// Temporary folders that say whose they are, so that a later run can remove those of a killed one.
import { accessSync, constants, mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { DAY_MS } from '../contract/limits.ts';
import { isOwnFolder, canRead, lookAt, namesIn } from './files.ts';
import { hasEnded, pidNamespace } from './process-identity.ts';
import { removeFolder } from './remove.ts';

const NAME = /^returnslip-scratch-(\d+)-(\d+)-\w+$/;
const RUN_MARKS = /^returnslip-runs-[\w-]+$/;

/** After this long a folder goes, whoever may have its pid now. */
const LONGEST_LIFE_MS = 3 * DAY_MS;

export async function withScratch<Result>(
  work: (folder: string) => Promise<Result>,
): Promise<Result> {
  const folder = makeScratch(tmpdir());
  try {
    return await work(folder);
  } finally {
    tryToRemove(folder);
  }
}

export function makeScratch(parent: string): string {
  const name = `returnslip-scratch-${pidNamespace()}-${process.pid}-`;
  // Only the system's own call spells out a short name of Windows, such as `RUNNER~1`.
  return realpathSync.native(mkdtempSync(path.join(parent, name)));
}

export function canMakeScratch(): boolean {
  try {
    accessSync(tmpdir(), constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

export function sweepScratch(parent = tmpdir()): void {
  for (const name of canRead(parent) ? namesIn(parent) : []) {
    const [, namespace, pid] = NAME.exec(name) ?? [];
    const folder = path.join(parent, name);
    const isOurs = (pid !== undefined || RUN_MARKS.test(name)) && isOwnFolder(folder);
    if (!isOurs) continue;

    const isOld = Date.now() - (lookAt(folder)?.mtimeMs ?? 0) > LONGEST_LIFE_MS;
    if (isOld || (pid !== undefined && hasEnded(Number(pid), namespace))) tryToRemove(folder);
  }
}

/** A folder that cannot be removed must not cost this run its verdict. */
export function tryToRemove(folder: string): void {
  try {
    removeFolder(folder);
  } catch {
    // The next run tries again.
  }
}
