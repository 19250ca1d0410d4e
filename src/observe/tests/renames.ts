// A test that only follows a name or a path that the code no longer has still tests the same thing.
import path from 'node:path';
import { isSourceFile } from '../../ecosystems/index.ts';
import { askGit, records } from '../../git/run.ts';
import { textIfFile } from '../../system/files.ts';
import { isText, wordsIn } from '../../text/tokens.ts';
import { belongsToTests } from './belonging.ts';
import { codeOf, definedIn, namesIn, stemOf } from './names.ts';
import type { ChangedText } from './texts.ts';

export class Renames {
  /** The names that the code defined and no longer has, and those that it newly defines. */
  readonly #gone: Set<string>;
  readonly #came: Set<string>;
  /** The words in the paths of the files that are gone, and of those that were written. */
  readonly #oldPlaces: Set<string>;
  readonly #newPlaces: Set<string>;
  readonly #oldStems: Set<string>;

  constructor(gone: Set<string>, came: Set<string>, files: ChangedText[]) {
    const deleted = files.filter(({ now }) => now === undefined).map((file) => file.path);
    const written = files.filter(({ now }) => now !== undefined).map((file) => file.path);
    this.#gone = gone;
    this.#came = came;
    this.#oldPlaces = new Set(deleted.flatMap(wordsIn));
    this.#newPlaces = new Set(written.flatMap(wordsIn));
    this.#oldStems = new Set(
      deleted.flatMap((file) => [stemOf(file), path.posix.parse(file).name]).flatMap(wordsIn),
    );
  }

  /** Whether two tokens are the same, but for what was renamed or moved. */
  follows(was: string, now: string): boolean {
    if (was === now) return true;
    if (isText(was) !== isText(now)) return false;
    const [before, after] = [wordsIn(was), wordsIn(now)];
    const isRenamed = (word: string, at: number): boolean =>
      word === after[at] || (this.#gone.has(word) && this.#came.has(after[at] ?? ''));
    const punctuationOf = (token: string): string => token.replace(/[\p{L}\p{N}_$]+/gu, '_');
    if (punctuationOf(was) === punctuationOf(now) && before.every(isRenamed)) return true;
    // A string may move only if it looks like a path or a module. Any other may be an expected value.
    const isPlace = !isText(was) || /^"(?:\.{1,2}\/|[@~#]?[\w.-]*[/.]\w)\S*$/.test(was);
    return isPlace && this.followsPlace(was, now);
  }

  /** Whether one path or module names a file that is gone, and the other a file that was written. */
  followsPlace(was: string, now: string): boolean {
    // `require('..')` names a folder's index.
    const before = /^"[./]+$/.test(was) ? ['index'] : wordsIn(was);
    const after = wordsIn(now);
    return (
      before.some((word) => this.#oldStems.has(word)) &&
      before.every((word) => after.includes(word) || this.#oldPlaces.has(word)) &&
      after.every((word) => before.includes(word) || this.#newPlaces.has(word))
    );
  }
}

/** A name counts as gone only if an old test used it, and no unchanged source file still has it. */
export async function findRenames(
  root: string,
  { code, oldTestTexts, all }: { code: ChangedText[]; oldTestTexts: string[]; all: ChangedText[] },
): Promise<Renames> {
  if (!oldTestTexts.length) return new Renames(new Set(), new Set(), all);
  const onlyIn = (side: 'was' | 'now', other: 'was' | 'now'): string[] => {
    const there = new Set(code.flatMap((file) => namesIn(file.path, codeOf(file, other))));
    const defined = code.flatMap((file) => definedIn(file.path, codeOf(file, side)));
    return defined.filter((name) => !there.has(name));
  };
  const used = new Set(oldTestTexts.flatMap(wordsIn));
  const gone = new Set(onlyIn('was', 'now').filter((name) => used.has(name)));

  const changed = new Set(all.map((file) => file.path));
  for (const file of await filesWith(root, [...gone])) {
    if (changed.has(file) || !isSourceFile(file) || belongsToTests(file)) continue;
    for (const name of namesIn(file, textIfFile(path.join(root, file)))) gone.delete(name);
  }
  return new Renames(gone, new Set(onlyIn('now', 'was')), all);
}

async function filesWith(root: string, words: string[]): Promise<string[]> {
  if (!words.length) return [];
  const flags = ['-z', '-l', '-I', '-w', '-F', '--no-recurse-submodules', '--untracked', '-f', '-'];
  return records(await askGit(root, ['grep', ...flags], { input: `${words.join('\n')}\n` }), '\0');
}
