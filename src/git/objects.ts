// File content that returnslip keeps goes into an object store of its own, never the user's.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Entry } from '../contract/snapshot.ts';
import { withScratch } from '../system/scratch.ts';
import { type Repository, tryRepository } from './repository.ts';
import { git, gitBytes, type GitOptions, records } from './run.ts';

export interface ObjectStore {
  repository: Repository;
  folder: string;
  /** More object folders to read from: those of submodules and nested repositories. */
  borrowed?: string[];
}

export function openObjectStore(repository: Repository, folder: string): ObjectStore {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return { repository, folder };
}

/** Gives `work` a store that is removed afterwards, for a grade with no recorded dispatch. */
export function withScratchStore<Result>(
  repository: Repository,
  work: (store: ObjectStore) => Promise<Result>,
): Promise<Result> {
  return withScratch((folder) => work({ repository, folder }));
}

/**
 * The variables for a git command that writes to the store. They hide the user's objects: git would
 * skip a blob that it finds there, and the user's `git gc` could then remove the only copy.
 */
export function writing({ folder }: ObjectStore): GitOptions['env'] {
  return { GIT_OBJECT_DIRECTORY: folder };
}

/** The variables for a git command that reads both the store and the user's objects. */
export function reading(store: ObjectStore): GitOptions['env'] {
  const theirs = [objectsOf(store.repository), ...(store.borrowed ?? [])].map(quote);
  return { ...writing(store), GIT_ALTERNATE_OBJECT_DIRECTORIES: theirs.join(path.delimiter) };
}

/** The same store, able to read what the repositories in these folders have committed. */
export async function borrowing(store: ObjectStore, folders: string[]): Promise<ObjectStore> {
  const repositories = await Promise.all(folders.map(tryRepository));
  return { ...store, borrowed: repositories.flatMap((each) => (each ? objectsOf(each) : [])) };
}

export function objectsOf({ commonDir }: Repository): string {
  return path.join(commonDir, 'objects');
}

/** Keeps files as git would stage them, so that line-ending and clean filters are no edits. */
export async function keepFiles(
  store: ObjectStore,
  cwd: string,
  files: string[],
  flags: string[] = [],
): Promise<string[]> {
  if (!files.length) return [];
  const input = files.map((file) => `${quote(file)}\n`).join('');
  const args = ['hash-object', '-w', ...flags, '--stdin-paths'];
  return records(await git(cwd, args, { input, env: writing(store) }), '\n');
}

/** Keeps files byte for byte. Gives the id of each. */
export async function keepRaw(
  store: ObjectStore,
  root: string,
  names: string[],
): Promise<Map<string, string>> {
  const ids = await keepFiles(store, root, names, ['--no-filters']);
  return new Map(ids.map((id, index) => [names[index]!, id]));
}

/** Keeps content that is in no file, such as the target of a link. */
export async function keepContents(store: ObjectStore, contents: Buffer[]): Promise<string[]> {
  if (!contents.length) return [];
  const scratch = mkdtempSync(path.join(store.folder, 'tmp_'));
  try {
    const files = contents.map((content, index) => {
      const file = path.join(scratch, String(index));
      writeFileSync(file, content);
      return file;
    });
    return await keepFiles(store, store.repository.root, files, ['--no-filters']);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Reads blobs in one process. An id that names no blob is absent from the answer. */
export async function readBlobs(store: ObjectStore, ids: string[]): Promise<Map<string, Buffer>> {
  const wanted = [...new Set(ids)].filter(isObjectId);
  const blobs = new Map<string, Buffer>();
  if (!wanted.length) return blobs;

  const options = { input: `${wanted.join('\n')}\n`, env: reading(store) };
  const output = await gitBytes(store.repository.root, ['cat-file', '--batch'], options);
  // Each answer is the line `ID TYPE SIZE`, the content and a line feed, or the line `ID missing`.
  for (let at = 0; at < output.length;) {
    const start = output.indexOf('\n', at) + 1;
    const [id = '', type, size] = output.toString('latin1', at, start - 1).split(' ');
    if (type === 'blob') blobs.set(id, output.subarray(start, start + Number(size)));
    at = size === undefined ? start : start + Number(size) + 1;
  }
  return blobs;
}

type Sides = { before: Entry; after: Entry };

/** The blobs of some files, before and after. */
export function readBothSides(store: ObjectStore, pairs: Sides[]): Promise<Map<string, Buffer>> {
  return readBlobs(store, idsOf(pairs));
}

/** Like `readBothSides`, but a blob over the size is left out, and is never held in memory. */
export async function readSmallBlobs(
  store: ObjectStore,
  pairs: Sides[],
  mostBytes: number,
): Promise<Map<string, Buffer>> {
  const described = await describeObjects(store, idsOf(pairs));
  const small = [...described.values()].flatMap(({ oid, size }) => (size <= mostBytes ? oid : []));
  return readBlobs(store, small);
}

function idsOf(pairs: Sides[]): string[] {
  const ids = pairs.flatMap(({ before, after }) => [before?.oid ?? '', after?.oid ?? '']);
  return ids.filter(isObjectId);
}

/** The blob that each id or `commit:path` names, if it names one. */
export async function describeObjects(
  store: ObjectStore,
  names: string[],
): Promise<Map<string, { oid: string; size: number }>> {
  const asked = [...new Set(names)].filter((name) => !name.includes('\n'));
  if (!asked.length) return new Map();
  const options = { input: `${asked.join('\n')}\n`, env: reading(store) };
  const answers = await git(
    store.repository.root,
    ['cat-file', '--batch-check', '--buffer'],
    options,
  );
  return new Map(
    records(answers, '\n').flatMap((line, at) => {
      const [, oid, size] = /^(\w+) blob (\d+)$/.exec(line) ?? [];
      return oid ? [[asked[at]!, { oid, size: Number(size) }]] : [];
    }),
  );
}

export function isObjectId(id: string): boolean {
  return /^[0-9a-f]{40,64}$/.test(id);
}

/** Git's C-style quoting, which lets a name with a newline through a line-based interface. */
function quote(name: string): string {
  return `"${name.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n').replaceAll('\r', '\\r')}"`;
}
