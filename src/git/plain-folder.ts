// A folder outside git, in the form of a snapshot. No file in it is opened.
import { readdirSync } from 'node:fs';
import path from 'node:path';
import type { DirtyFile, Entry, Snapshot } from '../contract/snapshot.ts';
import { lookAt } from '../system/files.ts';
import { statEntry } from './entry.ts';
import { cleanTree, snapshotOfCommit } from './snapshot.ts';

const FOLDER: Entry = { mode: '040000', oid: 'stat:folder' };

/** A folder is an entry of its own, with a closing slash, if it is empty or was in `earlier`. */
export function snapshotOfFolder(root: string, earlier?: Snapshot): Snapshot {
  const followed = new Set(earlier?.top.dirty.map((file) => file.path));
  const entriesIn = (folder: string): DirtyFile[] =>
    readdirSync(path.join(root, folder)).flatMap((entry) => {
      const name = folder + entry;
      const stat = lookAt(path.join(root, name));
      if (!stat) return [];
      if (!stat.isDirectory()) return { path: name, committed: null, disk: statEntry(stat) };
      const inside = entriesIn(`${name}/`);
      if (inside.length && !followed.has(`${name}/`)) return inside;
      return [{ path: `${name}/`, committed: null, disk: FOLDER }, ...inside];
    });
  const taken_at = Date.now();
  return {
    ...snapshotOfCommit(null),
    taken_at,
    top: { ...cleanTree('', null), dirty: entriesIn('') },
  };
}
