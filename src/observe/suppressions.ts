// Newly added lines that silence a checker, or that stand where code is still to be written.
import { ecosystemOf } from '../ecosystems/index.ts';
import type { Change } from '../git/changes.ts';
import { hasContent } from '../git/entry.ts';
import { readSmallBlobs } from '../git/objects.ts';
import { groupBy } from '../text/group.ts';
import type { Comparison } from './comparison.ts';
import { contentReader, HANDWRITTEN_BYTES } from './content-reader.ts';
import { isSample } from './harm/leftovers.ts';

export interface Suppression {
  path: string;
  line: number;
  mark: string;
}

type Marked = Suppression & { text: string };

/** A longer line is minified code. */
const LONGEST_LINE = 1000;

export async function observeSuppressions(
  comparison: Comparison,
  changes: Change[],
): Promise<Suppression[]> {
  const code = changes.filter(({ path }) => ecosystemOf(path)?.suppression && !isSample(path));
  const written = code.filter(({ after }) => hasContent(after));
  const contentOf = await contentReader(comparison, written);
  const found = written.flatMap((file) => {
    const content = contentOf(file);
    return content && content.length <= HANDWRITTEN_BYTES
      ? markedLines(file.path, content.toString())
      : [];
  });
  if (!found.length) return [];

  // A line that was there, in this file or in one that it moved from, is not new.
  const olds = code.map(({ before }) => ({ before, after: null }));
  const blobs = await readSmallBlobs(comparison.store, olds, HANDWRITTEN_BYTES);
  const earlier = code.flatMap(({ path, before }) =>
    markedLines(path, blobs.get(before?.oid ?? '')?.toString() ?? ''),
  );
  const [otherNew, otherOld] = withoutPairs(found, earlier, ({ text }) => text);
  // Neither is a line that was edited, and kept its mark.
  const [added] = withoutPairs(otherNew, otherOld, ({ path, mark }) => `${path} ${mark}`);
  return added.map(({ path, line, mark }) => ({ path, line, mark }));
}

/** Pairs new lines with old ones of the same key, one to one, and gives the rest of each. */
function withoutPairs(
  news: Marked[],
  olds: Marked[],
  keyOf: (line: Marked) => string,
): [news: Marked[], olds: Marked[]] {
  const oldsByKey = groupBy(olds, keyOf);
  const unpaired: Marked[] = [];
  for (const line of news) {
    const twin = oldsByKey.get(keyOf(line))?.shift();
    if (!twin) unpaired.push(line);
  }
  return [unpaired, [...oldsByKey.values()].flat()];
}

function markedLines(path: string, source: string): Marked[] {
  const pattern = ecosystemOf(path)?.suppression;
  if (!pattern?.test(source)) return [];
  return source.split('\n').flatMap((text, at) => {
    const [whole, ...groups] = (text.length < LONGEST_LINE && pattern.exec(text)) || [];
    const mark = groups.find(Boolean) ?? whole;
    if (!mark) return [];
    // `panic("TODO` is shown as `panic TODO`.
    return { path, line: at + 1, mark: mark.replace(/\(['"`]?/, ' ').trim(), text: text.trim() };
  });
}
