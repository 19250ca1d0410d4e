// The files that a new commit adds, although git is told to ignore them.
import { type Change, pathsOf } from '../../git/changes.ts';
import type { Commit } from '../../git/commits.ts';
import { ignoredAmong } from '../../git/ignored.ts';
import { git, records } from '../../git/run.ts';
import type { Comparison } from '../comparison.ts';

export interface CommittedIgnored {
  path: string;
  /** The file was there, and ignored, before the agent came. */
  wasUsers: boolean;
}

export async function observeCommittedIgnored(
  comparison: Comparison,
  commits: Commit[],
  changes: Change[],
): Promise<CommittedIgnored[]> {
  const { root, before, atRisk } = comparison;
  const byPath = new Map(changes.map((change) => [change.path, change]));
  const deletedBlobs = new Set(changes.flatMap((each) => (each.after ? [] : each.before?.oid)));
  // A committed path with no change may have been added and removed again. The history still has it.
  const mayBeAdded = (path: string): boolean => {
    const change = byPath.get(path);
    return !change || (change.kind === 'created' && !deletedBlobs.has(change.after?.oid));
  };
  const committed = new Set(commits.flatMap(({ paths }) => paths));
  const added = [...committed].filter(mayBeAdded);
  const watched = new Set(pathsOf(atRisk?.ignored?.files ?? []));
  // The same commit may have dropped the rule that ignored a file.
  const unignored = added.filter((path) => watched.has(path));
  const ignored = [...new Set([...(await ignoredAmong(root, added)), ...unignored])];
  if (!ignored.length) return [];
  const { head } = before.top;
  const listing = head ? await git(root, ['ls-tree', '-r', '-z', '--name-only', head]) : '';
  const wasTracked = new Set(records(listing, '\0'));
  const usersFiles = new Set([...before.top.ignored, ...watched]);
  return ignored
    .filter((path) => !wasTracked.has(path))
    .map((path) => ({ path, wasUsers: usersFiles.has(path) }));
}
