// Both versions of each changed source file, as text.
import type { Entry } from '../../contract/snapshot.ts';
import { syntaxOf } from '../../ecosystems/index.ts';
import type { Change } from '../../git/changes.ts';
import { type ObjectStore, readSmallBlobs } from '../../git/objects.ts';
import { HANDWRITTEN_BYTES } from '../content-reader.ts';

export interface ChangedText {
  change: Change;
  path: string;
  /** Absent where there was, or is, no such file. Empty where it is not read. */
  was?: string;
  now?: string;
  isRead: boolean;
}

export async function readChangedTexts(store: ObjectStore, all: Change[]): Promise<ChangedText[]> {
  const changes = all.filter(({ inside, before, after }) => !inside && before?.oid !== after?.oid);
  const isWanted = ({ path }: Change): boolean =>
    path.endsWith('.snap') || (syntaxOf(path) !== undefined && !/\.json\w?$/.test(path));
  const blobs = await readSmallBlobs(store, changes.filter(isWanted), HANDWRITTEN_BYTES);
  return changes.map((change) => {
    const { path, before, after } = change;
    const isRead =
      isWanted(change) && [before, after].every((each) => !each || blobs.has(each.oid));
    const textOf = (entry: Entry): string | undefined => {
      if (!entry) return undefined;
      return isRead ? blobs.get(entry.oid)!.toString().replaceAll('\r\n', '\n') : '';
    };
    return { change, path, was: textOf(before), now: textOf(after), isRead };
  });
}
