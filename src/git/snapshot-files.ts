// Every file of a snapshot, and not only those that differ from its commit.
import path from 'node:path';
import type { Entry, Snapshot, Tree } from '../contract/snapshot.ts';
import { diffCommits } from './changes.ts';

/** By path from the root. A submodule with no edits in it is one entry. */
export async function filesOfSnapshot(
  root: string,
  { top, nested }: Snapshot,
): Promise<Map<string, NonNullable<Entry>>> {
  const files = new Map<string, NonNullable<Entry>>();
  const add = async ({ prefix, head, dirty }: Tree): Promise<void> => {
    for (const [name, { after }] of await diffCommits(path.join(root, prefix), null, head)) {
      if (after) files.set(prefix + name, after);
    }
    for (const { path: name, disk } of dirty) {
      if (disk) files.set(prefix + name, disk);
      else files.delete(prefix + name);
    }
  };
  for (const tree of [top, ...nested]) await add(tree);
  return files;
}
