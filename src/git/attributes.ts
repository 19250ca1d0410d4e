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
