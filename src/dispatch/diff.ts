// An agent's changes as they were last graded, from the record and not from the disk.
import { existsSync } from 'node:fs';
import type { FileDiff } from '../contract/diff.ts';
import type { Entry } from '../contract/snapshot.ts';
import { readPatch, type Pair } from '../git/blob-diff.ts';
import { pathsOf } from '../git/changes.ts';
import { covers, MODE } from '../git/entry.ts';
import { ignoredAmong, ignoredEntriesOf } from '../git/ignored.ts';
import { describeObjects, isObjectId, withScratchStore, type ObjectStore } from '../git/objects.ts';
import type { Repository } from '../git/repository.ts';
import { carryForward } from '../observe/legs.ts';
import { readDispatch } from '../store/dispatch.ts';
import { stateFolder } from '../store/files.ts';
import type { Log } from '../store/log.ts';
import type { Redactor } from '../text/redact.ts';
import { clip } from '../text/safe-text.ts';

/** One file's two versions. `before` is a revision where the baseline's commit has it. */
interface RecordedChange {
  path: string;
  before: string | null;
  after: string | null;
  /** Git ignored it at the time, so it may hold secrets. */
  wasIgnored: boolean;
}

interface DiffLimits {
  fileBytes: number;
  lineCharacters: number;
  /** `lines` is for each dispatch. */
  lines: number;
  /** `files` and `characters` are for all dispatches together. */
  files: number;
  characters: number;
}

/** Roughly how much markup and escapes add to a line's size. */
const LINE_OVERHEAD = 16;
const CONTEXT_LINES = 3;

export function recordedChanges(log: Log): RecordedChange[] {
  const { snapshot, legs, ignored, lastAttempt } = readDispatch(log);
  if (!lastAttempt) return [];
  const { grade, root, changes } = lastAttempt;
  const isOwnTree = root === log.latest('start')!.root;
  const dirty = isOwnTree ? carryForward(snapshot, legs).before.top.dirty : [];
  const onDisk = new Map(dirty.map(({ path, disk }) => [path, disk?.oid ?? null]));
  const { commit } = grade.baseline;
  const secret = new Set([
    ...pathsOf(ignored?.files ?? []),
    ...[snapshot, lastAttempt.snapshot].flatMap(ignoredEntriesOf),
    ...grade.findings.flatMap(({ code, paths = [] }) => (code === 'commit-ignored' ? paths : [])),
  ]);
  const versionBefore = (path: string): string | null => {
    if (onDisk.has(path)) return onDisk.get(path) ?? null;
    return commit && `${commit}:${path}`;
  };
  return changes.map(({ path, entry }) => ({
    path,
    before: versionBefore(path),
    after: entry?.oid ?? null,
    wasIgnored: covers(secret, path),
  }));
}

/** A store that reads the records' kept content. New objects go to a scratch folder. */
export function withRecordedObjects<Result>(
  repository: Repository,
  work: (store: ObjectStore) => Promise<Result>,
): Promise<Result> {
  const borrowed = [stateFolder(repository, 'objects')].filter(existsSync);
  return withScratchStore(repository, (scratch) => work({ ...scratch, borrowed }));
}

/** The diffs of several dispatches, in a few runs of git. The limits cut the last ones first. */
export async function diffsOf(
  repository: Repository,
  dispatches: RecordedChange[][],
  limits: DiffLimits,
  redactor?: Redactor,
): Promise<FileDiff[][]> {
  return withRecordedObjects(repository, async (store) => {
    const all = dispatches.flat().slice(0, limits.files);
    const hasRoom = new Set(all);
    const [blobs, ignored] = await Promise.all([
      describeObjects(
        store,
        all.flatMap(({ before, after }) => [before ?? [], after ?? []].flat()),
      ),
      ignoredAmong(repository.root, pathsOf(all)),
    ]);

    const isIgnored = new Set(ignored);
    const wanted: (Pair & { diff: FileDiff; room: { lines: number } })[] = [];
    const diffs = dispatches.map((changes) => {
      const room = { lines: limits.lines };
      return changes.map((change): FileDiff => {
        const { path, before, after, wasIgnored } = change;
        if (!hasRoom.has(change)) return { path, lines: [], gap: 'cut' };
        const [was, now] = [blobs.get(before ?? ''), blobs.get(after ?? '')];
        // A revision that names nothing is a file that the baseline lacked.
        const isLost = (after !== null && !now) || (!was && (!now || isObjectId(before ?? '')));
        if (wasIgnored || isIgnored.has(path)) return { path, lines: [], gap: 'ignored' };
        if (isLost) return { path, lines: [], gap: 'not-kept' };
        if (Math.max(was?.size ?? 0, now?.size ?? 0) > limits.fileBytes) {
          return { path, lines: [], gap: 'large' };
        }
        const diff: FileDiff = { path, lines: [], gap: 'no-text' };
        wanted.push({ before: asEntry(was), after: asEntry(now), diff, room });
        return diff;
      });
    });

    let characters = limits.characters;

    const keep = (line: string, index: number): void => {
      const { diff, room } = wanted[index]!;
      diff.gap = room.lines > 0 && characters > 0 ? undefined : 'cut';
      if (diff.gap) return;
      const shown = line.slice(0, 1) + (redactor?.text(line.slice(1)) ?? line.slice(1));
      // A copy, as a slice would keep all of git's output in memory.
      const kept = Buffer.from(clip(shown, limits.lineCharacters)).toString();
      diff.lines.push(kept);
      room.lines--;
      characters -= kept.length + LINE_OVERHEAD;
    };
    await readPatch(store, wanted, keep, CONTEXT_LINES);
    return diffs;
  });
}

function asEntry(blob?: { oid: string }): Entry {
  return blob ? { mode: MODE.file, oid: blob.oid } : null;
}
