// Did someone's edits survive? Judged by content, since a file that was reverted and then edited
// again looks, by its status, just as it did before.
import type { Entry } from '../contract/snapshot.ts';
import { hunksOf, type Hunk } from '../git/blob-diff.ts';
import type { Change } from '../git/changes.ts';
import { hasContent, sameEntry } from '../git/entry.ts';
import type { ObjectStore } from '../git/objects.ts';
import { similarity } from '../text/similar.ts';

/** A file without the work, with it, and now. */
export interface Work {
  path: string;
  without: Entry;
  with: Entry;
  now: Entry;
}

/** A line this much like one of the work's is that line, edited. */
const REWORDED = 0.5;
const MOST_COMPARISONS = 20_000;

/** The files in which some hunk of the work is back to what it was without it. */
export async function undone(
  store: ObjectStore,
  works: Work[],
  changes: Change[],
): Promise<string[]> {
  const touched = works.filter((work) => !sameEntry(work.with, work.now));
  const isText = (work: Work): boolean => [work.without, work.with, work.now].every(hasContent);
  const text = touched.filter(isText);
  const others = text.length
    ? changes.filter(
        ({ before, after, inside }) =>
          !inside && hasContent(after) && (!before || hasContent(before)),
      )
    : [];
  const hunks = await hunksOf(store, [
    ...text.map((work) => ({ before: work.without, after: work.with })),
    ...text.map((work) => ({ before: work.without, after: work.now })),
    ...others,
  ]);
  // Work that was moved to another file is not lost.
  const moved = linesOf(hunks.slice(2 * text.length).flat(), 'added');

  const isBack = ({ without, now }: Work): boolean => sameEntry(without, now);
  return [
    ...touched.filter((work) => !isText(work) && isBack(work)),
    ...text.filter((work, index) => {
      const [own = [], current = []] = [hunks[index], hunks[text.length + index]];
      const standing = {
        added: linesOf(current, 'added'),
        removed: linesOf(current, 'removed'),
        moved,
      };
      const isLost = (hunk: Hunk): boolean => isUndone(hunk, standing);
      // With no line of substance to follow, as in a binary file, only the whole can be compared.
      return own.some(isLost) || (isBack(work) && !linesOf(own, 'added').size);
    }),
  ].map(({ path }) => path);
}

function isUndone(hunk: Hunk, now: Record<'added' | 'removed' | 'moved', Set<string>>): boolean {
  const [added, removed] = [[...linesOf([hunk], 'added')], [...linesOf([hunk], 'removed')]];
  // The same lines on both sides are a change of white space.
  if (added.join() === removed.join()) return false;
  if (removed.some((line) => now.removed.has(line))) return false;
  if (added.some((line) => now.added.has(line) || now.moved.has(line))) return false;
  if (removed.length) return true;
  const candidates = [...now.added].slice(0, MOST_COMPARISONS / added.length);
  return !added.some((line) =>
    candidates.some((candidate) => similarity(line, candidate) >= REWORDED),
  );
}

/** Brackets and blank lines occur everywhere, and show nothing. */
function linesOf(hunks: Hunk[], side: keyof Hunk): Set<string> {
  return new Set(
    hunks.flatMap((hunk) =>
      hunk[side].map((line) => line.trim()).filter((line) => /[\p{L}\p{N}]/u.test(line)),
    ),
  );
}
