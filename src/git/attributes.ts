import path from 'node:path';
import { lookAt } from '../system/files.ts';
import { foldersAbove } from '../text/folders.ts';
import type { Repository } from './repository.ts';
import { git } from './run.ts';

/** For each file, its values of the named attributes: `set`, `unset`, `unspecified` or a text. */
export async function readAttributes(
  root: string,
  files: string[],
  names: string[],
): Promise<string[][]> {
  if (!files.length) return [];
  const input = files.map((file) => `${file}\0`).join('');
  const answer = await git(root, ['check-attr', '-z', '--stdin', ...names], { input });
  // Git answers with path, attribute and value, for each attribute of each path.
  const values = answer.split('\0').filter((_, at) => at % 3 === 2);
  return files.map((_, at) => values.slice(at * names.length, (at + 1) * names.length));
}

/** The files whose attributes say `-diff` or `binary`. */
export async function undiffedAmong(repository: Repository, files: string[]): Promise<string[]> {
  // Most repositories have no attributes, and looking for the files is cheaper than asking git.
  if (!hasAttributesFor(repository, files)) return [];
  const attributes = await readAttributes(repository.root, files, ['diff']);
  return files.filter((_, at) => attributes[at]![0] === 'unset');
}

function hasAttributesFor({ root, commonDir }: Repository, files: string[]): boolean {
  const folders = new Set(['', ...files.flatMap((file) => foldersAbove(file))]);
  const inFolders = [...folders].map((folder) => path.join(root, folder, '.gitattributes'));
  return [path.join(commonDir, 'info', 'attributes'), ...inFolders].some((file) => lookAt(file));
}
