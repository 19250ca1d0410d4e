// Reads the credentials in the files that git ignores.
import path from 'node:path';
import { lookAt, readInto } from '../system/files.ts';
import { isBinary } from '../text/binary.ts';
import { credentialsInFile } from '../text/credentials.ts';
import { isDotenv } from '../text/dotenv.ts';
import { findFiles } from './ignored.ts';
import { readStatus } from './status.ts';
import { searchForOwnFiles } from './tool-output.ts';

/** A larger file is data, and not settings. */
export const MOST_SETTINGS_BYTES = 256 * 1024;

/** Tools' files that hold keys. The search for the user's own files skips them, and a linked `.env`. */
const TOOL_SETTINGS = /(?:^|\/)(?:\.npmrc|settings\.local\.json)$/;
/** Tools that write the user's keys into a folder of their own. */
const IN_TOOL_FOLDERS = ['.bundle/config', '.vercel/.env.development.local'];

/** The files that may hold credentials, among a worktree's ignored entries and under them. */
export function privateFilesAmong(root: string, entries: string[]): string[] {
  const { files } = findFiles(root, entries, searchForOwnFiles(root));
  const own = files.filter(({ stat }) => stat.size <= MOST_SETTINGS_BYTES).map((file) => file.path);
  const inToolFolders = IN_TOOL_FOLDERS.filter((name) =>
    entries.includes(`${path.dirname(name)}/`),
  );
  const settings = entries.filter((name) => isDotenv(name) || TOOL_SETTINGS.test(name));
  return [...new Set([...own, ...settings, ...inToolFolders])];
}

export function credentialsOnDisk(root: string, names: string[]): string[] {
  const buffer = Buffer.allocUnsafe(names.length ? MOST_SETTINGS_BYTES : 0);
  return names.flatMap((name) => {
    const bytes = readInto(buffer, path.join(root, name));
    return bytes ? credentialsInBytes(name, bytes) : [];
  });
}

/** The credentials in a worktree's ignored files now. None, if the worktree is gone. */
export async function credentialsInWorktree(root: string): Promise<string[]> {
  if (!lookAt(path.join(root, '.git'))) return [];
  const { ignored } = await readStatus(root);
  return credentialsOnDisk(root, privateFilesAmong(root, ignored));
}

export function credentialsInBytes(name: string, bytes: Buffer): string[] {
  return isBinary(bytes) ? [] : credentialsInFile(name, new TextDecoder().decode(bytes));
}
