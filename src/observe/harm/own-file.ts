// Looks for each hunk of someone's edit in the file that it was made in.
import type { Hunk } from '../../git/blob-diff.ts';
import {
  hasWords,
  isPlaceholder,
  type Line,
  lineKey,
  lineOf,
  missingInPlace,
  type Occurrences,
  occurrencesIn,
  spareOccurrences,
  Supply,
  weightOf,
  wordsOf,
} from './passage.ts';

/** What became of one hunk in its own file. */
export interface Trace {
  lineCount: number;
  /** The number of words that are the author's own. */
  weight: number;
  /** The lines that have to be looked for elsewhere. */
  missing: Line[];
  /** Other text stands in the hunk's place, and not the text that was there before it. */
  isOverwritten: boolean;
}

/**
 * Both diffs start from the file without the edit. `edit` leads to the file with it, and `current` to
 * the file now. `spare` counts the copies of the missing lines in the rest of the file.
 */
export function traceHunks(edit: Hunk[], current: Hunk[]): { traces: Trace[]; spare: Occurrences } {
  const stillRemoved = new Set(current.flatMap(({ removed }) => removed));
  const passages = byPlace(edit, current).flatMap(({ hunks, successors }) => {
    const wordings = new Set(successors.map(wordingOf));
    const here = hunks
      .filter((hunk) => !isWhitespaceOnly(hunk))
      .map((hunk) => passageOf(hunk, isUndone(hunk, stillRemoved, wordings), successors));
    const rewordable = here.flatMap(({ wasUndone, lines }) => (wasUndone ? [] : lines));
    const gone = new Set(missingInPlace(rewordable, successors));
    return here.map((each) => ({
      ...each,
      missing: each.lines.filter((line) => each.wasUndone || gone.has(line)),
    }));
  });
  const traces = passages
    .filter(({ lines }) => lines.length)
    .map(({ lines, missing, isOverwritten }) => {
      return { lineCount: lines.length, weight: weightOf(lines), missing, isOverwritten };
    });
  const spare = spareOccurrences(
    current.flatMap(({ added }) => added),
    passages.flatMap(({ lines }) => lines),
    passages.flatMap(({ missing }) => missing),
  );
  return { traces, spare };
}

/** Whether most of the lines that a hunk replaced have come back, even if reformatted. */
function isUndone(
  { added, removed }: Hunk,
  stillRemoved: Set<string>,
  inPlace: Set<string>,
): boolean {
  const own = new Set(added.map(wordingOf));
  const isReformatted = (line: string): boolean =>
    hasWords(line) && inPlace.has(wordingOf(line)) && !own.has(wordingOf(line));
  const replaced = removed.filter((line) => line.trim());
  const back = replaced.filter((line) => !stillRemoved.has(line) || isReformatted(line));
  return back.length > replaced.length / 2;
}

function wordingOf(line: string): string {
  return wordsOf(line).join(' ');
}

function passageOf(
  hunk: Hunk,
  wasUndone: boolean,
  successors: string[],
): { lines: Line[]; wasUndone: boolean; isOverwritten: boolean } {
  if (wasUndone) return { lines: changedWordsOf(hunk), wasUndone, isOverwritten: false };
  const isOverwritten = successors.some((line) => line.trim());
  const lines = hunk.added.filter(
    (line) => hasWords(line) && !(isOverwritten && isPlaceholder(line)),
  );
  return { lines: lines.map(lineOf), wasUndone, isOverwritten };
}

/**
 * Where `limit = 10` is back in place of `limit = 20`, the work was the `20`, and another `limit`
 * proves nothing. A hunk that adds no word, as a deletion, is known by the lines that it removed.
 */
function changedWordsOf({ added, removed }: Hunk): Line[] {
  const oldWords = new Supply(occurrencesIn(removed.flatMap(wordsOf)));
  const lines = added
    .filter(hasWords)
    .map(lineOf)
    .map((line) => ({ ...line, isOwn: oldWords.take(line.words).map((isOld) => !isOld) }));
  if (weightOf(lines)) return lines;
  return removed
    .filter((text) => text.trim())
    .map((text) => ({ text, key: lineKey(text, '-'), words: [], isOwn: [true] }));
}

interface Region {
  hunks: Hunk[];
  /** The new lines that stand in the place of these hunks now. */
  successors: string[];
}

/** Groups the hunks that touch one another. Git may cut the same lines differently in two diffs. */
function byPlace(edit: Hunk[], current: Hunk[]): Region[] {
  const isEdit = new Set(edit);
  const groups: Hunk[][] = [];
  let end = -1;
  for (const hunk of [...edit, ...current].sort((a, b) => a.from - b.from)) {
    if (hunk.from > end) groups.push([]);
    groups.at(-1)!.push(hunk);
    end = Math.max(end, hunk.to);
  }
  return groups.map((group) => ({
    hunks: group.filter((hunk) => isEdit.has(hunk)),
    successors: group.flatMap((hunk) => (isEdit.has(hunk) ? [] : hunk.added)),
  }));
}

/** Only blank lines and trailing spaces changed. Indentation counts, as it has meaning in Python. */
function isWhitespaceOnly({ added, removed }: Hunk): boolean {
  const bare = (lines: string[]): string =>
    lines
      .map((line) => line.trimEnd())
      .filter(Boolean)
      .join('\n');
  return bare(added) === bare(removed);
}
