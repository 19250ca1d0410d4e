// Puts one version's tests on the other's code, and picks the part of a check that runs them.
import { launchOf, type NamedCheck } from '../../checks/select.ts';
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

/**
 * The old tests, to lay over the work. A file that only followed a renaming in the code stays as it is,
 * since its old version could not load. A new helper then stays too, as that file may need it.
 */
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

/** The new tests, to lay over the baseline. */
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
    if (!spliced) {
      states.push({ path, entry: change[side] });
      continue;
    }
    // The file holds both code and tests, as in Rust, so only its tests are exchanged.
    const text = side === 'before' ? spliced.oldTests : spliced.newTests;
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

/** The smallest part of a check that covers some changed files. Nothing if it runs none of them. */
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
  const isRunByCheck = (file: string): boolean =>
    matcher([check.cwd ?? '.'])(file) &&
    (results?.runners.some((runner) => canRun(runner, file)) ?? true);
  const own = paths.filter((path) => !testFileOf(path) || isRunByCheck(testFileOf(path)!));
  if (!own.length) return undefined;

  // The whole check runs for a helper or a fixture, and for a file whose `.only` or patch affects
  // others.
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

/**
 * Whether an ecosystem derived the subset from the check's command. It may run other files' tests
 * too.
 */
export function isBuiltInSubset({ check }: CheckPart): boolean {
  return check.words !== undefined;
}

/** `{files}` cannot select tests that lie inside a source file, as Rust's do. */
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
  const launch = launchOf(check, root);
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

/** The changed files of the tests that still exist. */
export function writtenFiles({ files }: TestFacts): string[] {
  return pathsOf(files.filter(({ change }) => change.after));
}
