// The version that a snapshot has of each file.
import path from 'node:path';
import type { FileState } from '../../contract/dispatch.ts';
import type { DirtyFile, Entry, IgnoredFile, Snapshot, Tree } from '../../contract/snapshot.ts';
import { covers, MODE, statId, toEntry } from '../../git/entry.ts';
import { askGit, records } from '../../git/run.ts';
import { cleanTree, treeAt } from '../../git/snapshot.ts';
import { lookAt } from '../../system/files.ts';
import { foldersAbove } from '../../text/folders.ts';

export interface Version extends FileState, Pick<DirtyFile, 'raw' | 'permissions'> {
  /** The submodule whose objects and filters it needs, with a closing slash. Empty for none. */
  prefix: string;
}

/** A version that may replace only the file whose fingerprint is `seen`. */
export interface Write extends Version {
  seen: string;
}

export interface Listing {
  versions: Map<string, Version>;
  /** The repositories whose committed files git could not list, by prefix. */
  unlisted: string[];
}

/** The files at or under some paths, in submodules too. An empty path is the root. */
export async function versionsIn(
  root: string,
  snapshot: Snapshot,
  paths: string[],
): Promise<Listing> {
  const scope = new Set(paths.flatMap((name) => [name, `${name}/`]));
  const leadsToScope = new Set(paths.flatMap(foldersAbove));
  const isWanted = (file: string): boolean => scope.has('') || covers(scope, file);
  const listing: Listing = { versions: new Map(), unlisted: [] };

  async function add({ prefix, head, dirty }: Tree): Promise<void> {
    const committed = await committedFiles(path.join(root, prefix), head);
    if (!committed) listing.unlisted.push(prefix);
    const files = new Map<string, Omit<Version, 'path' | 'prefix'>>(committed);
    for (const { path: name, disk, raw, permissions } of dirty) {
      files.set(name, { entry: disk, raw, permissions });
    }
    for (const [name, file] of files) {
      const whole = prefix + name;
      if (file.entry?.mode !== MODE.gitlink) {
        if (isWanted(whole)) listing.versions.set(whole, { ...file, path: whole, prefix });
      } else if (isWanted(whole) || leadsToScope.has(`${whole}/`)) {
        await add(treeAt(snapshot, `${whole}/`) ?? cleanTree(`${whole}/`, file.entry.oid));
      }
    }
  }
  await add(snapshot.top);
  return listing;
}

/** Nothing if the commit was pruned, or the folder is a submodule that is not checked out. */
async function committedFiles(
  folder: string,
  head: string | null,
): Promise<[string, { entry: Entry }][] | undefined> {
  if (!head) return [];
  if (!lookAt(path.join(folder, '.git'))) return undefined;
  const output = await askGit(folder, ['ls-tree', '-r', '-z', head]);
  if (output === undefined) return undefined;
  return records(output, '\0').map((record) => {
    const [mode, , oid] = record.split(/[ \t]/, 3);
    return [record.slice(record.indexOf('\t') + 1), { entry: toEntry(mode, oid) }];
  });
}

export function versionOfIgnored(file: IgnoredFile): Version {
  const { path: name, raw, permissions, size, modified_at: mtimeMs } = file;
  const entry = { mode: MODE.file, oid: raw ?? statId({ size, mtimeMs }) };
  return { path: name, entry, raw, permissions, prefix: '' };
}
