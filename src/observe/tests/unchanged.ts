// Whether a new version of a test file surely asks of the code what the old one did. Any doubt
// here only causes the old tests to be run, so each rule errs towards "changed".
import { isText, type Syntax, tokensOf } from '../../text/tokens.ts';
import type { Support, TestCase, TestFile } from './cases.ts';
import type { Renames } from './renames.ts';

/** How two versions are compared. */
export interface Likeness {
  token: (was: string, now: string) => boolean;
  module: (was: string, now: string) => boolean;
  /** A test's title often has the name that was changed. */
  ignoresTitles: boolean;
}

const isEqual = (was: string, now: string): boolean => was === now;

export const EXACT: Likeness = { token: isEqual, module: isEqual, ignoresTitles: false };

/**
 * Takes tokens for the same if they differ only by a renaming in the code. If the test file itself
 * has moved, `../cart` and `../../cart` are the same too.
 */
export function following(renames: Renames, { hasMoved = false } = {}): Likeness {
  const withoutDots = (token: string): string => token.replace(/^"(?:\.{1,2}\/)+/, '"./');
  const isSameToken = (was: string, now: string): boolean =>
    renames.follows(was, now) || (hasMoved && withoutDots(was) === withoutDots(now));
  return {
    token: isSameToken,
    module: (was, now) => isSameToken(was, now) || renames.followsPlace(was, now),
    ignoresTitles: true,
  };
}

export function isSame(was: string[], now: string[], { token }: Likeness): boolean {
  return was.length === now.length && was.every((each, at) => token(each, now[at]!));
}

export function keepsTests(was: TestFile, now: TestFile, syntax: Syntax, like: Likeness): boolean {
  const scopeOf = ({ scope }: TestCase): string[] =>
    tokensOf(scope, syntax).filter((token) => !like.ignoresTitles || !isText(token));
  const isKept = (old: TestCase, next: TestCase): boolean =>
    (like.ignoresTitles || old.name === next.name) &&
    next.skip <= old.skip &&
    isSame(old.body, next.body, like) &&
    (old.scope === next.scope || isSame(scopeOf(old), scopeOf(next), like));
  return now.focused <= was.focused && addedItems(was.cases, now.cases, isKept) !== undefined;
}

/** Whether each import, helper and hook is still there, and no new one can reach an old test. */
export function keepsSupports(
  was: TestFile,
  now: TestFile,
  syntax: Syntax,
  like: Likeness,
): boolean {
  const others = ({ supports }: TestFile): Support[] =>
    supports.filter(({ kind }) => kind !== 'import');
  const added = addedItems(others(was), others(now), (old, next) =>
    isSame(old.tokens, next.tokens, like),
  );
  const reachesOld = ({ scope }: { scope: string }): boolean =>
    was.cases.length
      ? was.cases.some((test) => test.scope.startsWith(scope))
      : was.supports.length > 0;
  const [before, after] = [was.supports, now.supports].map((all) =>
    all.filter(({ kind }) => kind === 'import').flatMap((each) => bindingsOf(each, syntax)),
  ) as [Binding[], Binding[]];
  const isSameBinding = (old: Binding, next: Binding): boolean =>
    like.module(old.module, next.module) && like.token(old.name, next.name);
  if (!added || !before.every((old) => after.some((next) => isSameBinding(old, next)))) {
    return false;
  }

  const used = new Set([
    ...was.cases.flatMap(({ name, scope, body }) => [name, ...tokensOf(scope, syntax), ...body]),
    ...was.supports.flatMap(({ tokens }) => tokens),
  ]);
  const newBindings = after.filter((next) => !before.some((old) => isSameBinding(old, next)));
  const newNames = [
    ...newBindings.filter(reachesOld).map(({ name }) => name),
    ...added.filter(reachesOld).map(declaredName),
  ];
  return newNames.every((name) => name !== ANYTHING && !used.has(name));
}

/** Pairs each old item with a new one, and gives the new ones that remain. Undefined if an old one has no pair. */
function addedItems<Item>(
  was: Item[],
  now: Item[],
  isKept: (old: Item, next: Item) => boolean,
): Item[] | undefined {
  const rest = [...now];
  for (const old of was) {
    const at = rest.findIndex((next) => isKept(old, next));
    if (at < 0) return undefined;
    rest.splice(at, 1);
  }
  return rest;
}

/** Stands for the name of a statement that may affect any test: a hook, a call, or `import *`. */
const ANYTHING = '*';

const DECLARES = /^(?:const|let|var|function|def|class|func|fn|type|struct|enum|interface|static)$/;
const IMPORT_WORD = /^(?:import|from|const|let|var|require(?:_relative)?|as|type|use|pub|static)$/;

function declaredName({ kind, tokens }: Support): string {
  if (kind === 'hook') return ANYTHING;
  // Python's own names, such as `__test__` and `__init__`, decide whether a class is collected.
  if (tokens.slice(0, 2).some((token) => /^__\w+__$/.test(token))) return ANYTHING;
  if (tokens[1] === '=') return tokens[0]!;
  // Only decorators and modifiers may stand before the keyword.
  const keyword = /^[@#]|^(?:export|async|pub)$/.test(tokens[0] ?? '')
    ? tokens.findIndex((token) => DECLARES.test(token))
    : 0;
  const name = DECLARES.test(tokens[keyword] ?? '') ? tokens[keyword + 1] : undefined;
  return name && /^\w/.test(name) ? name : ANYTHING;
}

/** One name that an import brings in, and where from. */
interface Binding {
  module: string;
  name: string;
  scope: string;
}

function bindingsOf({ tokens, scope }: Support, syntax: Syntax): Binding[] {
  const isName = (token: string): boolean => /^[\w$*]/.test(token) && !IMPORT_WORD.test(token);
  const paths = tokens.filter(isText);
  // Go lists packages. One that is imported as `_` is there for its side effects.
  if (syntax === 'slashes' && paths.length) {
    const aliases = tokens.filter(isName).map((name) => (name === '_' ? ANYTHING : name));
    return [...paths, ...aliases].map((each) => ({
      module: each,
      name: isText(each) ? '' : each,
      scope,
    }));
  }

  // The names start after `import` in Python, after `{` in Rust, or else at the last token.
  const split = ['import', '{'].map((mark) => tokens.lastIndexOf(mark)).find((at) => at > 0);
  const end = split ?? tokens.length - 1;
  const module = paths[0] ?? `"${tokens.slice(1, end).join('')}`;
  // In JavaScript's `import * as cart`, the star binds nothing by itself.
  const names = paths.length
    ? tokens.filter((token) => isName(token) && token !== ANYTHING)
    : tokens.slice(end).filter(isName);
  return (names.length ? names : [ANYTHING]).map((name) => ({ module, name, scope }));
}
