// After `mv button.js Button.js` on a disk that ignores case, git still sees `button.js` unchanged.
// Removing `Button.js`, which the record lacks, would then remove the record's own file.
import type { PathKey } from '../../system/letter-case.ts';
import type { Version } from './versions.ts';

/** The recorded files that some removals would take with them, and that have to be written anew. */
export function takenAlong(removals: string[], recorded: Version[], keyOf: PathKey): Version[] {
  const removed = new Set(removals.map(keyOf));
  return recorded.filter(
    ({ path, entry }) => entry && removed.has(keyOf(path)) && !removals.includes(path),
  );
}

/** Throws for a removal that is half of a rename by case, if the other half has failed. */
export function requireWayBack({ path, entry }: Version, failed: Version[], keyOf: PathKey): void {
  const [other] = entry ? [] : takenAlong([path], failed, keyOf);
  if (other) throw new Error(`it is the same file as ${other.path}, which cannot be written`);
}
