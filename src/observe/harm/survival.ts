// How much of someone's edits has survived? The number of git processes is the same for any
// number of edits. `rules/survival.ts` says which share is enough.
import type { Entry } from '../../contract/snapshot.ts';
import { countLines, forEachHunkList, type Hunk } from '../../git/blob-diff.ts';
import { hasContent, MODE, sameEntry } from '../../git/entry.ts';
import { hasId } from '../../git/intact.ts';
import type { ObjectStore } from '../../git/objects.ts';
import { blobKey, type Elsewhere, modeKey, searchElsewhere } from './elsewhere.ts';
import { type Trace, traceHunks } from './own-file.ts';
import { keysOf, type Occurrences, weightFound, weightOf } from './passage.ts';

/** A file without someone's edit, with it, and now. */
export interface Edit {
  path: string;
  without: Entry;
  with: Entry;
  now: Entry;
  /** The edit was in a stash, a branch or the index, so the file now may never have had it. */
  wasParked?: boolean;
}

export interface HunkSurvival extends Pick<Trace, 'lineCount' | 'isOverwritten'> {
  /** From 0 to 1. */
  share: number;
}

export interface Survival {
  path: string;
  /** The file with the edit, and now. */
  version: Entry;
  now: Entry;
  /** Empty if nothing of the edit is missing. */
  hunks: HunkSurvival[];
}

/** Bounds on memory: the lines that are read of one diff, sought in all, and sought for each hunk at least. */
const MOST_LINES = 50_000;
const MOST_SOUGHT_LINES = 20_000;
const FEWEST_SOUGHT_LINES = 30;

/** A trace whose `missing` lines may be only a sample, with the weight of all of them. */
interface Sought extends Trace {
  missingWeight: number;
  /** How often the rest of the hunk's own file has each key of those lines. */
  inOwnFile: Map<string, number>;
}

/** One answer for each edit, in their order. */
export async function measureSurvival(
  store: ObjectStore,
  given: Edit[],
  elsewhere: Elsewhere,
): Promise<Survival[]> {
  const edits = given.map(withoutLinks);
  const touched = await withoutIntact(store, edits);
  const traces = await traceInOwnFiles(store, touched.filter(canDiff));
  const incomplete = touched.filter(
    (edit) => traces.get(edit)?.some(({ missingWeight }) => missingWeight) ?? isGoneWhole(edit),
  );
  const keys = incomplete.flatMap((edit) => [
    versionKey(edit),
    ...(traces.get(edit) ?? []).flatMap(({ inOwnFile }) => [...inOwnFile.keys()]),
  ]);
  const found = await searchElsewhere(store, new Set(keys), {
    ...elsewhere,
    paths: incomplete.map(({ path }) => path),
  });

  const isIncomplete = new Set(incomplete);
  return edits.map((edit) => {
    const file = { path: edit.path, version: edit.with, now: edit.now };
    if (!isIncomplete.has(edit) || found(versionKey(edit))) return { ...file, hunks: [] };
    const inOtherFiles: Occurrences = (key) => found(key, edit.now?.oid);
    const hunks = traces.get(edit)?.map((trace) => survivalOf(trace, inOtherFiles));
    return { ...file, hunks: hunks ?? [GONE_WHOLE] };
  });
}

const GONE_WHOLE: HunkSurvival = { lineCount: 0, share: 0, isOverwritten: false };

function survivalOf(trace: Sought, inOtherFiles: Occurrences): HunkSurvival {
  const { missing, missingWeight, inOwnFile, weight, lineCount, isOverwritten } = trace;
  const found: Occurrences = (key) => inOwnFile.get(key)! + inOtherFiles(key);
  const shareFound = weightFound(missing, found) / (weightOf(missing) || 1);
  return { lineCount, isOverwritten, share: 1 - (missingWeight * (1 - shareFound)) / weight };
}

/** A new file that has only grown is whole, and git can tell so without handing over its lines. */
async function withoutIntact(store: ObjectStore, edits: Edit[]): Promise<Edit[]> {
  const touched = edits.filter((edit) => !sameEntry(edit.with, edit.now));
  const created = touched.filter((edit) => !edit.without && edit.now && canDiff(edit));
  const counts = await countLines(
    store,
    created.map((edit) => ({ before: edit.with, after: edit.now })),
  );
  const grown = new Set(created.filter((_, at) => counts[at]!.added && !counts[at]!.removed));
  return touched.filter((edit) => !grown.has(edit));
}

/** An edit with no lines, as to a binary file or a mode, is absent from the answer. */
async function traceInOwnFiles(store: ObjectStore, edits: Edit[]): Promise<Map<Edit, Sought[]>> {
  const traces = new Map<Edit, Sought[]>();
  const pairs = edits.flatMap((edit) => [
    { before: edit.without, after: edit.with },
    { before: edit.without, after: edit.now },
  ]);
  // The diffs come in twos: the edit, and then the file now.
  let ofEdit = { hunks: [] as Hunk[], lines: 0 };
  await forEachHunkList(store, pairs, MOST_LINES, (hunks, lines, index) => {
    if (index % 2 === 0) {
      ofEdit = { hunks, lines };
    } else if (ofEdit.lines) {
      const isTooLargeAndShrunk = ofEdit.lines > Math.max(MOST_LINES, lines);
      const sought = isTooLargeAndShrunk
        ? [byLineCount(ofEdit.lines, lines)]
        : sampled(traceHunks(ofEdit.hunks, hunks), MOST_SOUGHT_LINES / edits.length);
      traces.set(edits[(index - 1) / 2]!, sought);
    }
  });
  return traces;
}

/** Where an edit is too large to read and has shrunk, the number of lines has to tell. */
function byLineCount(then: number, now: number): Sought {
  const missingWeight = then - now;
  const unread = { missing: [], inOwnFile: new Map(), isOverwritten: false };
  return { ...unread, lineCount: then, weight: then, missingWeight };
}

function sampled({ traces, spare }: ReturnType<typeof traceHunks>, room: number): Sought[] {
  const most = Math.max(room / traces.length, FEWEST_SOUGHT_LINES);
  return traces.map((trace) => {
    const missing = trace.missing.slice(0, most);
    const inOwnFile = new Map(keysOf(missing).map((key) => [key, spare(key)]));
    return { ...trace, missing, inOwnFile, missingWeight: weightOf(trace.missing) };
  });
}

/** A link that took a file's place holds none of its text, and so counts as no file. */
function withoutLinks(edit: Edit): Edit {
  if (!isFile(edit.with)) return edit;
  const unlessLink = (entry: Entry): Entry => (entry?.mode === MODE.link ? null : entry);
  return { ...edit, without: unlessLink(edit.without), now: unlessLink(edit.now) };
}

function isFile(entry: Entry): entry is NonNullable<Entry> {
  return hasContent(entry) && entry.mode !== MODE.link;
}

function canDiff(edit: Edit): boolean {
  return isFile(edit.with) && [edit.without, edit.now].every((entry) => !entry || isFile(entry));
}

/** For an edit with no lines to follow, only the whole file can be compared. */
function isGoneWhole(edit: Edit): boolean {
  if (!edit.now || sameEntry(edit.without, edit.now)) return true;
  if (!edit.wasParked || !canDiff(edit)) return false;
  // The edit is a new mode, an empty file or a binary one. Only the last has content to lose.
  const { oid } = edit.with!;
  return oid !== edit.without?.oid && !hasId(Buffer.alloc(0), oid);
}

/** The key of the edited file as a whole. A new mode or a deletion has no blob of its own to look for. */
function versionKey(edit: Edit): string {
  const isContent = edit.with && edit.with.oid !== edit.without?.oid;
  return isContent ? blobKey(edit.with!.oid) : modeKey(edit.with?.mode ?? MODE.absent, edit.path);
}
