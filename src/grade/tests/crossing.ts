// Puts one version's tests on the other's code, and picks the part of a check that runs them.
import type { CheckRun } from '../../checks/run.ts';
import type { NamedCheck } from '../../checks/select.ts';
import type { FileState } from '../../contract/dispatch.ts';
import { matcher } from '../../contract/fence.ts';
import { canRun } from '../../contract/test-results.ts';
import { hasInlineTests } from '../../ecosystems/index.ts';
import { pathsOf } from '../../git/changes.ts';
import { MODE } from '../../git/entry.ts';
import { keepContents, type ObjectStore } from '../../git/objects.ts';
import { testFileOfSnapshot } from '../../observe/tests/belonging.ts';
import type { TestFacts, TestSideFile } from '../../observe/tests/compare.ts';

/** What to lay over the work. A file that only followed a renaming could not load as it was. */
export function oldTestFiles(
  store: ObjectStore,
  { files }: TestFacts,
  retired: string[],
): Promise<FileState[]> {
  const hasFollowed = files.some(({ state }) => state === 'followed');
  const isPutBack = ({ path, state, current }: TestSideFile): boolean => {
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

/** The check for some changed files: its `subset` if that can name them, and nothing for none. */
export function partFor(
  check: NamedCheck,
  { results }: CheckRun,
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

  // Any test may use a helper or a fixture, a focus or a patch reaches other files, and Rust's tests are not
  // run by their files.
  const spilling = pathsOf(tests.files.filter(({ spills }) => spills));
  const canName = (path: string): boolean =>
    testFileOf(path) !== undefined && !hasInlineTests(path) && !spilling.includes(path);
  if (!check.subset || !own.every(canName)) return { check, paths: own, isNarrowed: false };
  const files = [...new Set(own.map((path) => testFileOf(path)!))];
  return { check: { ...check, run: check.subset, files }, paths: own, isNarrowed: true };
}
