// Where records are stored, and how one is written and read.
import {
  constants,
  copyFileSync,
  linkSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmdirSync,
  rmSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { errnoOf, ReturnslipError } from '../contract/errors.ts';
import { type ObjectStore, openObjectStore } from '../git/objects.ts';
import type { Repository } from '../git/repository.ts';
import { draftBeside } from '../system/random-name.ts';
import { renameOver } from '../system/replace-file.ts';
import { parseJson } from '../text/json.ts';

const FORMAT_VERSION = 1;

/** State is shared by all worktrees of a repository, and is in none of them. */
export function stateFolder(
  { commonDir }: Pick<Repository, 'commonDir'>,
  ...names: string[]
): string {
  return path.join(commonDir, 'returnslip', ...names);
}

export function keptObjects(repository: Repository): ObjectStore {
  return openObjectStore(repository, stateFolder(repository, 'objects'));
}

/** Ids come from the host and the command line, and must never act as paths. */
export function isSafeName(name: string): boolean {
  return /^[\w-]{1,128}$/.test(name);
}

/** Both hosts end a transcript's name with the session's id. */
export function nameOfSession(session: string): string {
  return (
    path
      .basename(session, '.jsonl')
      .slice(-36)
      .replace(/[^\w-]/g, '_') || '_'
  );
}

interface Versioned {
  version: typeof FORMAT_VERSION;
}

export function writeRecord(file: string, record: Versioned): void {
  writeWhole(file, JSON.stringify(record));
}

/** Writes by rename, so that a reader sees the whole file or none, even after a kill. */
export function writeWhole(file: string, text: string): void {
  renameOver(writeDraft(file, text), file);
}

/** Writes a whole record, or gives false if the file exists. Of several writers, exactly one succeeds. */
export function writeRecordOnce(file: string, record: Versioned): boolean {
  const draft = writeDraft(file, JSON.stringify(record));
  try {
    linkOrCopy(draft, file);
    return true;
  } catch (error) {
    if (errnoOf(error) === 'EEXIST') return false;
    throw error;
  } finally {
    rmSync(draft);
  }
}

/** FAT and some shared folders have no hard links. There a reader may catch the copy half made. */
function linkOrCopy(from: string, to: string): void {
  try {
    linkSync(from, to);
  } catch (error) {
    if (!['EPERM', 'ENOTSUP', 'EISDIR'].includes(errnoOf(error) ?? '')) throw error;
    copyFileSync(from, to, constants.COPYFILE_EXCL);
  }
}

function writeDraft(file: string, text: string): string {
  mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  const draft = draftBeside(file);
  writeFileSync(draft, text, { mode: 0o600 });
  return draft;
}

/** Nothing if the file is absent. Throws, naming the file, if it is damaged or too new. */
export function readRecord<Record>(
  file: string,
  isValid: (value: unknown) => value is Record,
): Record | undefined {
  try {
    return parseStored(readFileSync(file, 'utf8'), file, isValid);
  } catch (error) {
    if (errnoOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}

export function parseStored<Record>(
  text: string,
  file: string,
  isValid: (value: unknown) => value is Record,
): Record {
  const record = parseJson(text);
  if (isValid(record)) return record;
  const marks = record as { version?: unknown; schema_version?: unknown } | undefined;
  const version = marks?.version ?? marks?.schema_version;
  const problem =
    typeof version === 'number' && version > FORMAT_VERSION
      ? `is in a newer format (${version}). Upgrade returnslip`
      : 'is damaged. Delete its folder';
  throw new ReturnslipError('dispatch', `the record ${file} ${problem}.`);
}

/** For state that only saves time. A sandbox may forbid an agent to write in `.git`. */
export function ifWritable<Result>(write: () => Result): Result | undefined {
  try {
    return write();
  } catch (error) {
    if (['EACCES', 'EPERM', 'EROFS'].includes(errnoOf(error) ?? '')) return undefined;
    throw error;
  }
}

/** Throws if a folder cannot be written in. Its permission bits do not tell of a sandbox. */
export function probeWriting(folder: string): true {
  rmdirSync(mkdtempSync(path.join(folder, 'probe.')));
  return true;
}

/** Nothing if the file is gone, as when another process has pruned or taken it. */
export function ifStillThere<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch (error) {
    if (errnoOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}

/** Of several processes that delete a file at once, one gets true. `rmSync` can succeed in all. */
export function takeFile(file: string): boolean {
  const wasDeleted = ifStillThere(() => {
    unlinkSync(file);
    return true;
  });
  return wasDeleted ?? false;
}
