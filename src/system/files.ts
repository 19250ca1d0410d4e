import {
  constants,
  accessSync,
  closeSync,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  type Stats,
} from 'node:fs';
import { errnoOf } from '../contract/errors.ts';

/** What is at a path, without following a link there. Nothing, if it cannot be reached. */
export function lookAt(file: string): Stats | undefined {
  try {
    return lstatSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (error) {
    if (errnoOf(error) === 'ENOENT' || errnoOf(error) === 'ENOTDIR') return [];
    throw error;
  }
}

/** Empty where there is no regular file. */
export function textIfFile(file: string): string {
  return lookAt(file)?.isFile() ? readFileSync(file, 'utf8') : '';
}

export function canRead(file: string): boolean {
  try {
    accessSync(file, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

export function permissionsOf({ mode }: Stats): number {
  return mode & 0o777;
}

/** As much of a regular file as fits. Nothing, if there is none or it cannot be read. */
export function readInto(buffer: Buffer, file: string): Buffer | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
    return buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, 0));
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

export interface OpenFile {
  size: number;
  /** Past the end of the file, the bytes are zero. */
  read: (at: number, length: number) => Buffer;
}

/** `use` gets nothing if the file is missing, or not ours to read. */
export function withOpenFile<Result>(file: string, use: (opened?: OpenFile) => Result): Result {
  let descriptor: number;
  try {
    descriptor = openSync(file, 'r');
  } catch {
    return use();
  }
  const read = (at: number, length: number): Buffer => {
    const bytes = Buffer.alloc(length);
    readSync(descriptor, bytes, 0, length, at);
    return bytes;
  };
  try {
    return use({ size: fstatSync(descriptor).size, read });
  } finally {
    closeSync(descriptor);
  }
}

/** Whether this user owns the folder. In a shared place, someone else may have made it first. */
export function isOwnFolder(folder: string): boolean {
  const stat = lookAt(folder);
  return stat?.isDirectory() === true && stat.uid === (process.getuid?.() ?? stat.uid);
}
