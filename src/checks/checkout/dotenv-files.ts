// Reads the user's `.env` files, and keeps a checkout's copies of them from undoing `fresh.env`.
import { rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { git, records } from '../../git/run.ts';
import { textIfFile } from '../../system/files.ts';
import { insideRoot, realPath } from '../../system/paths.ts';
import { isDotenv, readDotenv, withoutVariables } from '../../text/dotenv.ts';

const TEMPLATE_NAME = /[.-](?:example|sample|template)\b/;

/** True of `.env.local`, and false of `.env.example`, which no program loads. */
function isLoaded(file: string): boolean {
  return isDotenv(file) && !TEMPLATE_NAME.test(path.basename(file));
}

/**
 * The uncommitted values in the trees' `.env` files. Where two files set a variable, the first
 * counts.
 */
export async function dotenvVariables(trees: string[]): Promise<[string, string][]> {
  const variables: [string, string][] = [];
  for (const tree of new Set(trees)) {
    const list = async (...flags: string[]): Promise<string[]> =>
      records(await git(tree, ['ls-files', '-z', '--exclude-standard', ...flags]), '\0');
    const [ignored, unignored] = await Promise.all([
      list('--others', '--ignored', '--directory'),
      list('--others', '--cached'),
    ]);
    const files = [...ignored, ...unignored].filter(isLoaded).sort(byPrecedence);
    for (const file of files) {
      const committed = ignored.includes(file) ? new Map() : await committedValues(tree, file);
      const values = valuesIn(textIfFile(realPath(path.join(tree, file))));
      variables.push(...[...values].filter(([name, value]) => committed.get(name) !== value));
    }
  }
  return variables;
}

/**
 * The root's files come first. In one folder, tests prefer `.env.test`, and then `.env.local`, to
 * `.env`.
 */
function byPrecedence(a: string, b: string): number {
  return (
    a.split('/').length - b.split('/').length ||
    Number(b.includes('.test')) - Number(a.includes('.test')) ||
    Number(b.endsWith('.local')) - Number(a.endsWith('.local'))
  );
}

/** `source .env`, and a loader that is told to override, would undo what `fresh.env` has set. */
export function dropVariables(root: string, files: string[], names: string[]): void {
  for (const name of files.filter(isLoaded)) {
    const file = path.join(root, name);
    if (insideRoot(root, file) === undefined) continue;
    const text = textIfFile(realPath(file));
    const rest = withoutVariables(text, names);
    if (rest === text) continue;
    // A write through a link would change the user's own file.
    rmSync(file);
    writeFileSync(file, rest, { mode: 0o600 });
  }
}

async function committedValues(tree: string, file: string): Promise<Map<string, string>> {
  return valuesIn(await git(tree, ['cat-file', 'blob', `HEAD:${file}`]).catch(() => ''));
}

function valuesIn(text: string): Map<string, string> {
  return new Map(readDotenv(text, process.env));
}
