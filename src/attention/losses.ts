// The losses of a dispatch, in all its legs, and how much of each is still gone.
import type { Attempt } from '../contract/dispatch.ts';
import type { Finding } from '../contract/grade.ts';
import { isLoss, LOST_PARKED_WORK } from '../contract/losses.ts';
import { askGit, records } from '../git/run.ts';
import { restoreCommand } from '../render/findings/recovery.ts';
import type { Log } from '../store/log.ts';
import { someOf } from '../text/safe-text.ts';
import {
  filesBack,
  ignoredFilesBack,
  isParkedWorkBack,
  restorableFiles,
  siblingsFilesBack,
} from './brought-back.ts';
import { newerWorkIn } from './newer-work.ts';
import type { Restorations } from './restorations.ts';
import type { TreeAt, TreeNow } from './trees-now.ts';

export interface Loss {
  /** The finding as it was stored. */
  finding: Finding;
  /** The same finding, narrowed to the files that are still gone. Absent if all are back. */
  left?: Finding;
  /** The files that have changed since the loss, where restoring would replace newer work. */
  newer: string[];
  isDismissed: boolean;
}

export function pathsBack({ finding, left }: Loss): string[] {
  return finding.paths?.filter((path) => !left?.paths?.includes(path)) ?? [];
}

interface Now {
  treeAt: TreeAt;
  restorations: Restorations;
}

interface Found {
  finding: Finding;
  attempt: Attempt;
  at: number;
}

export async function followLosses(log: Log, now: Now): Promise<Loss[]> {
  const dismissedAt = log.all('dismissed').at(-1)?.at ?? 0;
  const losses: Loss[] = [];
  for (const found of latestOfEach(log)) {
    const { finding, attempt, at } = found;
    const tree = await now.treeAt(attempt.root);
    const gone = await stillGone(log, found, tree, now.restorations);
    const left = gone && narrowed(finding, gone);
    losses.push({
      finding,
      left,
      newer: tree && left ? await replacedBy(log, left, tree) : [],
      isDismissed: at < dismissedAt,
    });
  }
  return losses;
}

/** The files in which a loss's command would replace newer work: on disk, or in the index. */
async function replacedBy(log: Log, loss: Finding, tree: TreeNow): Promise<string[]> {
  if (sourceOf(loss)) return newerWorkIn(log, loss, tree);
  if (!loss.undo?.startsWith('git update-index')) return [];
  const args = ['diff-index', '--cached', '--name-only', '-z', 'HEAD', '--', ...(loss.paths ?? [])];
  return records(await askGit(tree.store.repository.root, args), '\0');
}

/** Several grades may find the same loss. This gives the last finding about each file, stash or branch. */
function latestOfEach(log: Log): Found[] {
  const seen = new Set<string>();
  const latest: Found[] = [];
  for (const entry of log.all('attempt').toReversed()) {
    const attempt = log.read(entry);
    for (const finding of attempt.grade.findings.filter(isLoss)) {
      const { code, undo, found, paths = [] } = finding;
      const keys = LOST_PARKED_WORK.includes(code) ? [undo ?? found] : paths;
      if (keys.length && keys.every((key) => seen.has(key))) continue;
      for (const key of keys) seen.add(key);
      latest.push({ finding, attempt, at: entry.at });
    }
  }
  return latest;
}

/** The paths that are still gone, or nothing if the work is back. A pruned stash has no paths. */
async function stillGone(
  log: Log,
  { finding, at }: Found,
  tree: TreeNow | undefined,
  restorations: Restorations,
): Promise<string[] | undefined> {
  const { code, paths = [], undo = '' } = finding;
  if (LOST_PARKED_WORK.includes(code)) {
    return tree && (await isParkedWorkBack(undo, paths, tree)) ? undefined : paths;
  }
  const source = sourceOf(finding) ?? log.id;
  const wanted = { source, since: at, isGraded: code === 'work-wiped' };
  const written = paths.filter((file) => restorations.has(file, wanted));
  const restored =
    source === log.id && written.length ? restorableFiles(log, at, written) : written;
  const unrestored = paths.filter((file) => !restored.includes(file));
  let back: string[] = [];
  if (tree && unrestored.length) {
    if (code === 'work-wiped') back = siblingsFilesBack(sourceOf(finding), unrestored, tree);
    else if (code === 'ignored-lost') back = await ignoredFilesBack(log, at, unrestored, tree);
    else back = await filesBack(log, at, unrestored, tree);
  }
  const gone = unrestored.filter((file) => !back.includes(file));
  return gone.length ? gone : undefined;
}

/** The record that a finding's command restores from. */
function sourceOf({ undo, fix }: Finding): string | undefined {
  return /returnslip restore ([\w-]+)/.exec(undo ?? fix ?? '')?.[1];
}

/** The finding for the files still gone. Its command names them, as `--lost` would overwrite the rest. */
function narrowed(finding: Finding, gone: string[]): Finding {
  const source = sourceOf(finding);
  if (LOST_PARKED_WORK.includes(finding.code)) return finding;
  const undo = source && restoreCommand(source, gone, finding.code === 'work-wiped');
  const isWhole = gone.length === finding.paths?.length;
  const found = isWhole ? finding.found : `work is still gone from ${someOf(gone)}`;
  return { ...finding, paths: gone, found, undo };
}
