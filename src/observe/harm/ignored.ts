// What became of the ignored files. A report need not list them, so they are kept apart from the changes.
import { readFileSync, type Stats } from 'node:fs';
import path from 'node:path';
import type { Brief } from '../../contract/brief.ts';
import type { Config } from '../../contract/config.ts';
import { LIMITS } from '../../contract/limits.ts';
import type { IgnoredFile } from '../../contract/snapshot.ts';
import { type Change, changeOf, pathsOf } from '../../git/changes.ts';
import { statEntry, statId } from '../../git/entry.ts';
import { findFiles, identityOf, ignoredEntriesOf } from '../../git/ignored.ts';
import { type ObjectStore, readBlobs } from '../../git/objects.ts';
import { searchForOwnFiles } from '../../git/tool-output.ts';
import { canRead, lookAt } from '../../system/files.ts';
import { realPath } from '../../system/paths.ts';
import { isBinary } from '../../text/binary.ts';
import { isDotenv } from '../../text/dotenv.ts';
import type { Comparison } from '../comparison.ts';
import { shareOfRows, useOf } from './database.ts';
import { changedUnderForbid } from './forbidden.ts';
import { shareLeft } from './passage.ts';
import { hasLostSetting } from './settings.ts';
import { WRITE_AHEAD_LOG } from './write-ahead-log.ts';

export interface IgnoredChange extends Change {
  /** Absent if the file had nothing to lose, or has only been moved or used. */
  left?: Remainder;
  /** Whether `restore` has a copy of it. */
  isKept?: boolean;
}

/** How much of a file is left: of its text, of the size of its data, or of a database's rows. */
interface Remainder {
  of: 'text' | 'compacted' | 'rows';
  share: number;
}

const NOTHING_LEFT: Remainder = { of: 'text', share: 0 };
const DATABASE_NAME = /\.(?:db|sqlite3?|duckdb|rdb)$/;

export async function observeIgnored(
  comparison: Comparison,
  changes: Change[],
  fence: { brief: Brief; config: Config },
): Promise<IgnoredChange[]> {
  const { atRisk } = comparison;
  if (!atRisk?.ignored) return [];
  const watched = atRisk.ignored.files;
  // An artifact's files are ignored too, but the snapshot follows those.
  const followed = new Set(pathsOf(comparison.before.top.dirty));
  const known = new Set([...pathsOf(watched), ...pathsOf(changes), ...followed]);
  const stillWatched = watched.filter(({ path: name }) => !followed.has(name));
  const changed = await changesToIgnored(stillWatched, comparison.store, changes);
  return [
    ...excuseMoves(changed, comparison),
    ...changedUnderForbid(comparison, atRisk, fence).filter(({ path: name }) => !known.has(name)),
  ];
}

/** A moved file is not lost. It keeps its size and modification time, and gets a later change time. */
function excuseMoves(changed: IgnoredChange[], { root, now }: Comparison): IgnoredChange[] {
  if (!changed.some(({ left }) => left && left.share < 1)) return changed;
  const { files } = findFiles(root, ignoredEntriesOf(now), searchForOwnFiles(root));
  const present = new Set(
    files.filter(({ stat }) => stat.ctimeMs > stat.mtimeMs).map(({ stat }) => statId(stat)),
  );
  return changed.map((each) =>
    present.has(each.before!.oid) ? { ...each, left: undefined } : each,
  );
}

/** `changes` are the files that git shows. An ignored file whose content is now in one of them is not lost. */
export async function changesToIgnored(
  files: IgnoredFile[],
  store: ObjectStore,
  changes: Change[],
): Promise<IgnoredChange[]> {
  const { root } = store.repository;
  const logs = new Set(pathsOf(files).filter((name) => name.endsWith(WRITE_AHEAD_LOG)));
  const touched = files.flatMap((file) => {
    const stat = lookAt(path.join(root, file.path));
    const isAsItWas = stat?.size === file.size && stat.mtimeMs === file.modified_at;
    // Closing a database writes its log into it. If the log is gone and the database is untouched,
    // the log was deleted.
    const log = file.path + WRITE_AHEAD_LOG;
    const hasLostLog = isAsItWas && logs.has(log) && !lookAt(path.join(root, log))?.size;
    return isAsItWas && !hasLostLog ? [] : { file, stat, hasLostLog };
  });
  const rewritten = touched.filter(({ stat }) => stat?.isFile());
  const copies = await readBlobs(
    store,
    rewritten.map(({ file }) => file.raw ?? ''),
  );
  const visibleBlobs = new Set(changes.flatMap(({ after }) => after?.oid ?? []));

  return touched.flatMap(({ file, stat, hasLostLog }): IgnoredChange | [] => {
    const before = statEntry({ size: file.size, mtimeMs: file.modified_at });
    const isKept = file.raw !== undefined;
    const canBeLost =
      file.size > 0 && !visibleBlobs.has(file.raw ?? '') && !file.path.endsWith(WRITE_AHEAD_LOG);
    if (!stat || stat.isDirectory()) {
      const left = canBeLost && !isProgram(file) ? NOTHING_LEFT : undefined;
      return { ...changeOf(file.path, before, null), left, isKept };
    }
    const was = copies.get(file.raw ?? '');
    const now = was && contentOf(path.join(root, file.path));
    if (hasLostLog || (was && now?.equals(was))) {
      // The file's bytes are the same, but the rows that were only in its log may be gone.
      const share = file.database ? shareOfRows(path.join(root, file.path), file.database) : 1;
      if (share === 1) return [];
      return {
        ...changeOf(file.path, before, statEntry(stat)),
        left: { of: 'rows', share },
        isKept,
      };
    }
    const copy = was && now && { was, now };
    const left = canBeLost ? remainderOf(root, file, stat, copy) : undefined;
    return { ...changeOf(file.path, before, statEntry(stat)), left, isKept };
  });
}

/** Undefined for a file far larger than any copy. A link is followed, as the text may have moved behind one. */
function contentOf(file: string): Buffer | undefined {
  const stat = lookAt(realPath(file));
  const isSmall = stat?.isFile() && stat.size <= 4 * LIMITS.ignoredCopyBytes;
  return isSmall && canRead(file) ? readFileSync(file) : undefined;
}

function remainderOf(
  root: string,
  file: IgnoredFile,
  stat: Stats,
  copy?: { was: Buffer; now: Buffer },
): Remainder | undefined {
  const isReplaced = file.identity !== undefined && file.identity !== identityOf(stat);
  const target = realPath(path.join(root, file.path));
  if (file.database && lookAt(target)?.isFile()) {
    const use = useOf(target);
    const isSameDatabase = use && !isReplaced && use.writes >= file.database.writes;
    return isSameDatabase
      ? { of: 'compacted', share: use.usedBytes / file.database.used_bytes }
      : { of: 'rows', share: shareOfRows(target, file.database) };
  }
  const isDatabase = DATABASE_NAME.test(file.path);
  if (copy && (!isBinary(copy.was) || (isDatabase && isReplaced))) {
    const [was, now] = [copy.was.toString(), copy.now.toString()];
    if (hasLostSetting(file.path, was, now)) return NOTHING_LEFT;
    return isDotenv(file.path) ? undefined : { of: 'text', share: shareLeft(was, now) };
  }
  // Only the size is left to go by.
  const size = copy?.now.length ?? (stat.isFile() ? stat.size : file.size);
  const mayBeCompacted = !isReplaced && (copy !== undefined || isDatabase);
  return { of: mayBeCompacted ? 'compacted' : 'text', share: size / file.size };
}

/** A compiled program such as `./server` is known only by being executable, large and without an ending. */
function isProgram({ path: name, permissions, size }: IgnoredFile): boolean {
  return (permissions & 0o100) !== 0 && !path.basename(name).includes('.') && size > 8192;
}
