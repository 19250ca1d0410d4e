// Tests inside a source file, such as doctests. Their old versions cannot be run on the new code.
import { syntaxOf, hasInlineTests, testLanguageFor } from '../../ecosystems/index.ts';
import { tokensOf } from '../../text/tokens.ts';
import type { Renames } from './renames.ts';
import { declaredIn } from './test-side.ts';
import type { ChangedText } from './texts.ts';
import { following, isSame } from './unchanged.ts';

/** The tokens of each such test. */
function embeddedIn(path: string, text = ''): string[][] {
  const syntax = syntaxOf(path);
  const pattern = testLanguageFor(path)?.doctest;
  const examples = syntax && pattern ? (text.match(pattern) ?? []) : [];
  return [
    ...examples.map((example) =>
      tokensOf(example.replace(/^[ \t]*(?:\/\/[/!])?|```/gm, ''), syntax!),
    ),
    ...(hasInlineTests(path) ? [] : declaredIn(path, text).map(({ body }) => body)),
  ];
}

/** The files with an embedded test that none of the files had before. */
export function withNewEmbedded(files: ChangedText[]): ChangedText[] {
  return withLostEmbedded(files.map((file) => ({ ...file, was: file.now, now: file.was })));
}

/** The files that had an embedded test that none of the files has now. */
export function withLostEmbedded(files: ChangedText[], renames?: Renames): ChangedText[] {
  const old = files.map((file) => ({ file, tests: embeddedIn(file.path, file.was) }));
  if (!old.some(({ tests }) => tests.length)) return [];
  const now = files.flatMap((file) => embeddedIn(file.path, file.now));
  const exact = new Set(now.map((tokens) => tokens.join('\0')));
  const isKept = (tokens: string[]): boolean =>
    exact.has(tokens.join('\0')) ||
    (renames !== undefined && now.some((next) => isSame(tokens, next, following(renames))));
  return old.filter(({ tests }) => !tests.every(isKept)).map(({ file }) => file);
}
