import {
  linkSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { ReturnslipError, errnoOf } from '../contract/errors.ts';
import { openObjectStore, type ObjectStore } from '../git/objects.ts';
import type { Repository } from '../git/repository.ts';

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

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (error) {
    if (errnoOf(error) === 'ENOENT' || errnoOf(error) === 'ENOTDIR') return [];
    throw error;
  }
}

/** Ids come from the host and the command line, and must never act as paths. */
export function isSafeName(name: string): boolean {
  return /^[\w-]{1,128}$/.test(name);
}

/** Short and unique enough to name a file or a dispatch. Not a secret. */
export function randomName(): string {
  const part = (): string =>
    Math.floor(Math.random() * 2 ** 24)
      .toString(16)
      .padStart(6, '0');
  return part() + part();
}

interface Versioned {
  version: typeof FORMAT_VERSION;
}

export function writeRecord(file: string, record: Versioned): void {
  writeWhole(file, JSON.stringify(record));
}

/** Writes by rename, so that a reader sees the whole file or none, even after a kill. */
export function writeWhole(file: string, text: string): void {
  renameSync(writeDraft(file, text), file);
}

/** The same, but false if the file exists. Of several writers, exactly one succeeds. */
export function writeRecordOnce(file: string, record: Versioned): boolean {
  const draft = writeDraft(file, JSON.stringify(record));
  try {
    linkSync(draft, file);
    return true;
  } catch (error) {
    if (errnoOf(error) === 'EEXIST') return false;
    throw error;
  } finally {
    rmSync(draft);
  }
}

function writeDraft(file: string, text: string): string {
  mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  const draft = `${file}.${randomName()}.tmp`;
  writeFileSync(draft, text, { mode: 0o600 });
  return draft;
}

/** Nothing if the file is absent. Throws, naming the file, if it is damaged or too new. */
export function readRecord<Record>(
  file: string,
  isValid: (value: unknown) => value is Record,
): Record | undefined {
  let record: unknown;
  try {
    record = JSON.parse(readFileSync(file, 'utf8'));
  } catch (error) {
    if (errnoOf(error) === 'ENOENT') return undefined;
    if (!(error instanceof SyntaxError)) throw error;
  }
  if (isValid(record)) return record;
  const version = (record as { version?: unknown } | undefined)?.version;
  const problem =
    typeof version === 'number' && version > FORMAT_VERSION
      ? `is in a newer format (${version}). Upgrade returnslip`
      : 'is damaged. Delete its folder';
  throw new ReturnslipError('dispatch', `the record ${file} ${problem}.`);
}
