// The ignored files that a snapshot reads all the same.
import { readdirSync } from 'node:fs';
import path from 'node:path';
import type { Brief } from '../contract/brief.ts';
import { folderOf, watchedPrefixes } from '../contract/roles.ts';
import type { Tree } from '../contract/snapshot.ts';
import { lookAt } from '../system/files.ts';
import { covers } from './entry.ts';
import type { Status } from './status.ts';

/** The starts of the paths to watch for a brief's artifact, given what git ignores. */
export function watchedIn({ ignored }: Pick<Tree, 'ignored'>, brief?: Brief): string[] {
  return watchedPrefixes(brief, (name) => covers(new Set(ignored), name));
}

/** The files whose paths start with `start`. A link is listed, and not followed. */
export function filesStartingWith(root: string, start: string): string[] {
  const folder = folderOf(start);
  if (!lookAt(path.join(root, folder, '.'))?.isDirectory()) return [];
  return readdirSync(path.join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const name = folder + entry.name;
    if (!name.startsWith(start) || ['.git', 'node_modules'].includes(entry.name)) return [];
    return entry.isDirectory() ? filesStartingWith(root, `${name}/`) : name;
  });
}

/** `git status` leaves ignored files out. This has the named ones compared all the same. */
export function followIgnored(status: Status, names: string[]): void {
  const ignored = new Set(status.ignored);
  for (const name of names) {
    if (!status.suspects.has(name) && covers(ignored, name)) {
      status.suspects.set(name, { committed: null });
    }
  }
}
