// Files that were left broken in a way that no list of files shows, and that a check may not reach.
import { type Hunk, hunksOf } from '../../git/blob-diff.ts';
import type { Change } from '../../git/changes.ts';
import { hasContent, MODE } from '../../git/entry.ts';
import type { History } from '../../git/history.ts';
import { type ObjectStore, readBlobs } from '../../git/objects.ts';
import { isBinary } from '../../text/binary.ts';
import type { Comparison } from '../comparison.ts';
import { contentReader, HANDWRITTEN_BYTES } from '../content-reader.ts';
import { isConflictMarker, isElision, linesOutsideSamples, mayHoldElision } from './leftovers.ts';

export interface DamagedFile {
  path: string;
  how: 'conflict-markers' | 'emptied' | 'placeholder';
}

/**
 * A comment such as `// ... rest unchanged` is damage only where its hunk lost this many lines.
 * An ordinary edit of a comment, or of the statement below it, loses one or two.
 */
const FEWEST_LINES_CUT = 3;

/** How HEAD's reflog words a commit that follows a conflict. */
const ENDS_A_CONFLICT = /^commit \((?:merge|cherry-pick)\)|\(continue\)/;

export async function observeDamage(
  comparison: Comparison,
  changes: Change[],
  { moves }: History,
): Promise<DamagedFile[]> {
  const hadConflict = moves.some(({ action }) => ENDS_A_CONFLICT.test(action));
  const deletedBlobs = new Set(changes.flatMap((each) => (each.after ? [] : each.before?.oid)));
  // A file with the content of a deleted one has only moved.
  const files = changes.filter(
    ({ after }) => hasContent(after) && after.mode !== MODE.link && !deletedBlobs.has(after.oid),
  );
  const contentOf = await contentReader(comparison, files);
  const damaged: DamagedFile[] = [];
  for (const file of files) {
    const content = contentOf(file);
    if (!content || !mayBeDamaged(file, content)) continue;
    const how = await damageTo(file, content, comparison.store, hadConflict);
    if (how) damaged.push({ path: file.path, how });
  }
  return damaged;
}

/** A quick look, which nearly every file passes without a process being started. */
function mayBeDamaged({ kind }: Change, content: Buffer): boolean {
  if (isBinary(content)) return false;
  if (content.includes('<<<<<<< ') || content.includes('>>>>>>> ')) return true;
  if (kind !== 'edited' || content.length > HANDWRITTEN_BYTES) return false;
  const text = content.toString();
  return !text.trim() || mayHoldElision(text);
}

async function damageTo(
  file: Change,
  content: Buffer,
  store: ObjectStore,
  hadConflict: boolean,
): Promise<DamagedFile['how'] | undefined> {
  const { path: name, before } = file;
  if (before && !hasContent(before)) return undefined;
  const now = content.toString();
  const oldId = before?.oid ?? '';
  const was = (await readBlobs(store, [oldId])).get(oldId)?.toString() ?? '';
  if (!now.trim()) return was.trim() ? 'emptied' : undefined;

  const [oldLines, newLines] = [linesOutsideSamples(name, was), linesOutsideSamples(name, now)];
  const markers = (lines: string[]): number => lines.filter(isConflictMarker).length;
  // A real conflict can lie inside a docstring or a snapshot, where the code still parses.
  const isLeftFromMerge =
    hadConflict && before !== null && markers(now.split('\n')) > markers(was.split('\n'));
  if (isLeftFromMerge || markers(newLines) > markers(oldLines)) return 'conflict-markers';
  const elisions = new Set(newLines.filter(isElision));
  for (const line of oldLines) elisions.delete(line);
  if (!before || !elisions.size) return undefined;
  const [hunks = []] = await hunksOf(store, [file]);
  const standsForCut = ({ added, removed }: Hunk): boolean =>
    removed.length - added.length >= FEWEST_LINES_CUT &&
    added.some((line) => elisions.has(line.trimEnd()));
  // Git may match a blank line or a bracket near the placeholder, and so split its hunk.
  const isMostlyCut = newLines.length < oldLines.length / 2;
  return isMostlyCut || hunks.some(standsForCut) ? 'placeholder' : undefined;
}
