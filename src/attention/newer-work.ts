// The files in which a `restore` would replace what was written after the loss.
import path from 'node:path';
import type { Attempt } from '../contract/dispatch.ts';
import type { Finding } from '../contract/grade.ts';
import { isLoss } from '../contract/losses.ts';
import { sameEntry, statEntry } from '../git/entry.ts';
import type { Log } from '../store/log.ts';
import { lookAt } from '../system/files.ts';
import { groupBy } from '../text/group.ts';
import type { TreeNow } from './trees-now.ts';

/** Goes by the first grade that found each file lost, as a later one may have the newer work in it. */
export async function newerWorkIn(
  log: Log,
  { code, paths = [] }: Finding,
  tree: TreeNow,
): Promise<string[]> {
  const firstToFind = new Map<string, Attempt>();
  for (const entry of log.all('attempt').toReversed()) {
    const attempt = log.read(entry);
    const lost = attempt.grade.findings.filter(isLoss).flatMap((each) => each.paths ?? []);
    for (const file of lost) firstToFind.set(file, attempt);
  }
  const newer: string[] = [];
  for (const [attempt, files] of groupBy(paths, (file) => firstToFind.get(file)!)) {
    const changed =
      code === 'ignored-lost'
        ? files.filter((file) => isIgnoredFileNewer(file, attempt))
        : await tree.changedSince(attempt);
    newer.push(...files.filter((file) => changed?.includes(file) ?? true));
  }
  return newer;
}

function isIgnoredFileNewer(file: string, { root, ignored }: Attempt): boolean {
  const stat = lookAt(path.join(root, file));
  const asLeft = ignored?.find((each) => each.path === file)?.entry ?? null;
  return stat !== undefined && !sameEntry(asLeft, statEntry(stat));
}
