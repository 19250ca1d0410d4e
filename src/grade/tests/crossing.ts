// Puts one version's tests on the other's code, and picks the part of a check that runs them.
import { resolve } from 'node:path';
import type { NamedCheck } from '../../checks/select.ts';
import type { FileState } from '../../contract/dispatch.ts';
import { matcher } from '../../contract/fence.ts';
import { takesFiles } from '../../contract/placeholder.ts';
import { canRun } from '../../contract/test-results.ts';
import type { TestsInFile } from '../../ecosystems/ecosystem.ts';
import { ECOSYSTEMS, hasInlineTests } from '../../ecosystems/index.ts';
import { pathsOf } from '../../git/changes.ts';
import { MODE } from '../../git/entry.ts';
import { keepContents, type ObjectStore } from '../../git/objects.ts';
import { testFileOfSnapshot } from '../../observe/tests/belonging.ts';
import type { TestFacts, TestSideFile } from '../../observe/tests/compare.ts';
import type { TestBench } from './bench.ts';

/** What to lay over the work. A file that only followed a renaming could not load as it was. */
export function oldTestFiles(
  store: ObjectStore,
  { files, allowed }: TestFacts,
  retired: string[],
): Promise<FileState[]> {
  const hasFollowed = files.some(({ state }) => state === 'followed');
  const isPutBack = ({ path, state, current }: TestSideFile): boolean => {
    if (allowed.includes(path)) return false;
    if (state === 'added') return current.length > 0 || !hasFollowed;
    return state !== 'followed' && !retired.includes(path);
  };
  return statesOf(store, files.filter(isPutBack), 'before');
}

/** What to lay over the baseline. */
export function newTestFiles(store: ObjectStore, { files }: TestFacts): Promise<FileState[]> {
  return statesOf(store, files, 'after');
}

async function statesOf(
  store: ObjectStore,
  files: TestSideFile[],
  side: 'before' | 'after',
): Promise<FileState[]> {
  const states: FileState[] = [];
  for (const { path, change, spliced } of files) {
    const text = side === 'before' ? spliced?.oldTests : spliced?.newTests;
    if (!spliced) states.push({ path, entry: change[side] });
    if (text === undefined) continue;
    const [oid = ''] = await keepContents(store, [Buffer.from(text)]);
    states.push({ path, entry: { mode: MODE.file, oid } });
  }
  return states;
}

export interface CheckPart {
  check: NamedCheck;
  paths: string[];
  isNarrowed: boolean;
}

/** The check for some changed files: a subset if one can name them, and nothing for none. */
export function partFor(
  { check, onWork: { results }, request }: TestBench,
  paths: string[],
  tests: TestFacts,
): CheckPart | undefined {
  const declaring = new Set(
    tests.files.filter(({ old, current }) => old.length + current.length).map(({ path }) => path),
  );
  const testFileOf = (path: string): string | undefined =>
    declaring.has(path) ? path : testFileOfSnapshot(path);
  const isRunByIt = (file: string): boolean =>
    matcher([check.cwd ?? '.'])(file) &&
    (results?.runners.some((runner) => canRun(runner, file)) ?? true);
  const own = paths.filter((path) => !testFileOf(path) || isRunByIt(testFileOf(path)!));
  if (!own.length) return undefined;

  // Any test may use a helper or a fixture, and a focus or a patch reaches other files.
  const spilling = pathsOf(tests.files.filter(({ spills }) => spills));
  const canName = (path: string): boolean =>
    testFileOf(path) !== undefined && !spilling.includes(path);
  const files = [...new Set(own.flatMap((path) => testFileOf(path) ?? []))];
  const narrowed = own.every(canName)
    ? (configuredSubset(check, files) ??
      builtInSubset(check, request.store.repository.root, withNames(files, tests)))
    : undefined;
  if (narrowed?.words?.length === 0) return undefined;
  return { check: narrowed ?? check, paths: own, isNarrowed: narrowed !== undefined };
}

/** An ecosystem made it from the check's own command. It may run other files' tests as well. */
export function isBuiltIn({ check }: CheckPart): boolean {
  return check.words !== undefined;
}

/** Rust's tests are not run by their files. */
function configuredSubset(check: NamedCheck, files: string[]): NamedCheck | undefined {
  return check.subset && !files.some(hasInlineTests)
    ? { ...check, run: check.subset, files }
    : undefined;
}

function builtInSubset(
  check: NamedCheck,
  root: string,
  files: TestsInFile[],
): NamedCheck | undefined {
  if (takesFiles(check.run)) return undefined;
  const launch = { run: check.run, root, cwd: resolve(root, check.cwd ?? '.') };
  const [subset] = ECOSYSTEMS.flatMap((ecosystem) => ecosystem.subset?.(launch, files) ?? []);
  return subset && { ...check, ...subset };
}

/** A file whose helpers changed gets no names, as the tests of other files may use those too. */
function withNames(paths: string[], { files, changedSupport }: TestFacts): TestsInFile[] {
  return paths.map((path) => {
    if (changedSupport.includes(path)) return { path, names: [] };
    const { old = [], current = [] } = files.find((file) => file.path === path) ?? {};
    return { path, names: [...new Set([...old, ...current].map(({ name }) => name))] };
  });
}
