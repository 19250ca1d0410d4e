// The names that source files define and use, by their tokens.
import { posix } from 'node:path';
import { syntaxOf } from '../../ecosystems/index.ts';
import { groupBy } from '../../text/group.ts';
import { isText, skeletonOf, tokensOf, wordsIn } from '../../text/tokens.ts';
import { splitInline } from './inline.ts';
import type { ChangedText } from './texts.ts';

type When = 'was' | 'now';

export interface ChangedNames {
  /** The names that the old tests use, and that the new code may lack. */
  gone: Set<string>;
  /** The names that the new tests use, and that the old code may lack. */
  came: Set<string>;
}

/** A declaration by its keyword, a field or key at the start of a line, and a method. */
const DEFINITION = new RegExp(
  [
    String.raw`\b(?:def|class|func?|fn|function|const|let|va[rl]|type|struct|enum|interface|trait|mod|static) +(?:\([^)]*\) *)?(\w+)`,
    String.raw`^\s*(?:(?:self|this|(?:module\.)?exports)\.|pub )?(\w+) *(?::(?!:)|=(?![=>]))`,
    String.raw`^\s*(?!(?:if|for|while|switch|match|return)\b)(?:[\w<>[\]]+ )*(\w+)\(.*\).*\{$`,
  ].join('|'),
  'g',
);

export function namesIn(file: string, text = ''): string[] {
  const syntax = syntaxOf(file);
  return syntax ? tokensOf(text, syntax).filter((token) => /^[A-Za-z_$]/.test(token)) : [];
}

export function definedIn(file: string, text = ''): string[] {
  const syntax = syntaxOf(file);
  const lines = syntax ? skeletonOf(text, syntax).filter((line) => line.length < 500) : [];
  return lines.flatMap((line) =>
    [...line.matchAll(DEFINITION)].map((match) => match.slice(1).find(Boolean)!),
  );
}

/** One version of a source file, without Rust's inline tests. */
export function codeOf(file: ChangedText, when: When): string {
  return splitInline(file.path, file[when]).code;
}

/** How an import names a file: `cart` for `src/cart.js`, and for `cart/index.js`. */
export function stemOf(file: string): string {
  const { name, dir } = posix.parse(file);
  return /^(?:index|__init__|mod)$/.test(name) ? posix.basename(dir) : name;
}

export function changedNames(code: ChangedText[], tests: ChangedText[]): ChangedNames {
  const definitions = (when: When): Map<string, string[]> =>
    groupBy(
      code.flatMap((file) => definedIn(file.path, codeOf(file, when))),
      (name) => name,
    );
  const defined = { was: definitions('was'), now: definitions('now') };
  const usedAndLacking = (when: When, other: When): Set<string> => {
    const there = new Set(code.flatMap((file) => namesIn(file.path, codeOf(file, other))));
    // A second class may have gained a method that the first always had.
    const isDefinedMore = (name: string): boolean =>
      (defined[when].get(name)?.length ?? 0) > (defined[other].get(name)?.length ?? 0);
    const used = tests.flatMap((file) => wordsIn(file[when] ?? ''));
    return new Set(used.filter((name) => !there.has(name) || isDefinedMore(name)));
  };
  return { gone: usedAndLacking('was', 'now'), came: usedAndLacking('now', 'was') };
}

/** Whether an old test file imports one of the deleted files, or uses a name that only they had. */
export function needsAny(test: ChangedText, deleted: ChangedText[], code: ChangedText[]): boolean {
  const syntax = syntaxOf(test.path);
  if (!syntax || !deleted.length) return false;
  const tokens = tokensOf(test.was ?? '', syntax);
  const used = new Set(tokens.flatMap((token) => (isText(token) ? token.split(/["/.]/) : token)));
  const stillDefined = new Set(code.flatMap((file) => definedIn(file.path, file.now)));
  return deleted.some(
    ({ path, was }) =>
      used.has(stemOf(path)) ||
      definedIn(path, was).some((name) => used.has(name) && !stillDefined.has(name)),
  );
}
