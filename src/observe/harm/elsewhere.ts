// Searches other files, and commits, for the lines and versions that are gone from their own file.
import { forEachAddedLine, type Pair } from '../../git/blob-diff.ts';
import { hasContent } from '../../git/entry.ts';
import type { ObjectStore } from '../../git/objects.ts';
import { readPatchesSince } from '../../git/unreachable.ts';
import { keyReader, lineKey } from './passage.ts';

export interface Elsewhere {
  /** The text that these pairs add is searched. */
  files: Pair[];
  /** If set, so is each commit and stash that is newer than one of these commits. */
  commitsSince?: (string | null)[];
}

/** The most times that a key occurs in any one version of a file, leaving out the blob `except`. */
type Found = (key: string, except?: string) => number;

interface Sighting {
  blob: string;
  count: number;
}

/** The keys of whole files. The `=` keeps them apart from the keys of lines and of runs of words. */
export const blobKey = (id: string): string => `=${id}`;
export const modeKey = (mode: string, path: string): string => `=${mode} ${path}`;

export async function searchElsewhere(
  store: ObjectStore,
  sought: ReadonlySet<string>,
  { files, commitsSince, paths }: Elsewhere & { paths: string[] },
): Promise<Found> {
  // For each key, the two blobs that have it most often. With one left out, the other is the best.
  const best = new Map<string, Sighting[]>();
  const found: Found = (key, except) =>
    best.get(key)?.find(({ blob }) => blob !== except)?.count ?? 0;
  if (!sought.size) return found;

  const fileOf = (blob: string) => ({
    blob,
    counts: new Map<string, number>(),
    keysIn: keyReader(),
  });
  let file = fileOf('');
  function record(keys: string[]): void {
    for (const key of keys.filter((each) => sought.has(each))) {
      const { blob, counts } = file;
      const count = (counts.get(key) ?? 0) + 1;
      counts.set(key, count);
      const known = best.get(key) ?? [];
      if (known.some((each) => each.blob === blob && each.count >= count)) continue;
      const all = [...known.filter((each) => each.blob !== blob), { blob, count }];
      best.set(key, all.sort((a, b) => b.count - a.count).slice(0, 2));
    }
  }

  const texts = files.filter(
    ({ before, after }) => hasContent(after) && (!before || hasContent(before)),
  );
  record(files.flatMap(({ after }) => (after ? blobKey(after.oid) : [])));
  let current = -1;
  await forEachAddedLine(store, texts, (line, index) => {
    if (index !== current) file = fileOf(texts[index]!.after!.oid);
    current = index;
    record(file.keysIn(line));
  });

  if (!commitsSince) return found;
  await readPatchesSince(store.repository.root, commitsSince, paths, (line) => {
    // A raw line, as `:100644 100755 OLD NEW M\tpath`, comes before the patches.
    const [, mode, id, path] = /^:\d+ (\d+) \w+ (\w+) \w\t(.*)/.exec(line) ?? [];
    if (id) record([blobKey(id), modeKey(mode!, path!)]);
    else if (line.startsWith('index ')) file = fileOf(/\.\.(\w+)/.exec(line)?.[1] ?? '');
    else if (/^(?:\+\+\+|---) (?:"?[ab]\/|\/dev\/null)/.test(line)) return;
    else if (line.startsWith('+')) record(file.keysIn(line.slice(1)));
    else if (line.startsWith('-')) record([lineKey(line.slice(1), '-')]);
  });
  return found;
}
