// What a change did to the tests, by their sources. That decides what has to be run, and explains
// what the runs show.
import { syntaxOf, isSourceFile } from '../../ecosystems/index.ts';
import { type Change, pathsOf } from '../../git/changes.ts';
import { isText, wordsIn } from '../../text/tokens.ts';
import type { Support, TestCase } from './cases.ts';
import { withLostEmbedded, withNewEmbedded } from './embedded.ts';
import { type Fate, fatesOf, isSubsequence } from './fates.ts';
import { type FileState, statesOf } from './file-states.ts';
import { type ChangedNames, changedNames, needsAny } from './names.ts';
import { titlesIn } from './presence.ts';
import { findRenames, type Renames } from './renames.ts';
import { spillsOver } from './spill.ts';
import { type CheckEvidence, sidesOf } from './test-side.ts';
import type { ChangedText } from './texts.ts';
import { following, keepsSupports } from './unchanged.ts';
import { inlineVersionsOf, type TestVersions, versionsOf } from './versions.ts';

/** A changed file that belongs to the tests or, in Rust, holds some. */
export interface TestSideFile extends Pick<TestVersions, 'path' | 'spliced'> {
  change: Change;
  state: FileState;
  /** It has gained something that can affect the tests of other files. */
  spills: boolean;
  /** The tests that it declared, and that it declares. */
  old: TestCase[];
  current: TestCase[];
}

export interface TestFacts {
  files: TestSideFile[];
  /** The changed files that the globs of `allow_test_changes` cover. They are never put back. */
  allowed: string[];
  /** The `changed` files that are not allowed. With none, the old tests need not be run. */
  concerned: string[];
  /** One for each old test in `files` that was not skipped already. */
  fates: Fate[];
  added: TestCase[];
  /** The files in which a test is newly focused. */
  focused: string[];
  /** Concerned fixtures and helpers, and test files in which more changed than their tests. */
  changedSupport: string[];
  /** Test files in which a constant or a table has lost a value. */
  changedData: string[];
  /** Source files with an embedded test, such as a doctest, that the checks ran and that is changed or gone. */
  changedEmbedded: string[];
  /** Source files whose embedded tests the checks run, and that have a new or changed one. */
  writtenEmbedded: string[];
  /** Source files that have lost what looks like a test. Only a run at the baseline can tell if it was one. */
  unsure: string[];
  /** Deleted files of the tests that seem to need a source file which was deleted too. */
  orphans: string[];
  /** A test may have another id now, as its file or its title followed a renaming. */
  hasNewIds: boolean;
  /** Computed on first use, as only a failing test calls for it. */
  names: () => ChangedNames;
}

/** `movedFrom` has the deleted files whose content is in another file now. */
export async function observeTests(
  root: string,
  texts: ChangedText[],
  {
    checks,
    movedFrom,
    allowed,
  }: { checks: CheckEvidence[]; movedFrom: Set<string>; allowed: string[] },
): Promise<TestFacts> {
  const sides = sidesOf(texts, checks);
  const code = texts.filter(({ path }) => sides.get(path) !== 'tests');
  const files = texts.flatMap((file) =>
    sides.get(file.path) === 'tests' ? versionsOf(file) : inlineVersionsOf(file),
  );
  const mayHaveLost = withLostEmbedded(code);
  const oldTestTexts = [...files, ...mayHaveLost].flatMap(({ was }) => was ?? []);
  const renames = await findRenames(root, { code, oldTestTexts, all: texts });
  // An embedded test that only follows a renaming is not lost.
  const lostEmbedded = mayHaveLost.length ? withLostEmbedded(code, renames) : [];

  const runners = checks.flatMap(({ results }) => results.flatMap((each) => each.runners));
  const spilling = new Set(files.filter((file) => spillsOver(file, files, runners)));
  const states = statesOf(files, renames, spilling);
  const concerned = files.filter((file) => states.get(file) === 'changed');
  const { fates, added } = fatesOf(
    files.flatMap(({ old }) => old.cases),
    files.flatMap(({ current }) => current.cases),
    following(renames),
  );
  const changedSupport = concerned.filter((file) => hasChangedSupport(file, renames));
  const deletedCode = code.filter(
    ({ path, now }) => now === undefined && isSourceFile(path) && !movedFrom.has(path),
  );
  let names: ChangedNames | undefined;
  return {
    files: files.map((file) => {
      const { path, change, spliced, old, current } = file;
      return {
        path,
        change,
        spliced,
        state: states.get(file)!,
        spills: spilling.has(file),
        old: old.cases,
        current: current.cases,
      };
    }),
    allowed,
    concerned: pathsOf(concerned).filter((path) => !allowed.includes(path)),
    fates,
    added,
    focused: pathsOf(concerned.filter(({ old, current }) => current.focused > old.focused)),
    changedSupport: pathsOf(changedSupport),
    changedData: pathsOf(changedSupport.filter(hasLostData)),
    changedEmbedded: pathsOf(lostEmbedded).filter((path) => sides.get(path) === 'mixed'),
    writtenEmbedded: pathsOf(
      withNewEmbedded(code.filter(({ path }) => sides.get(path) === 'mixed')),
    ),
    unsure: pathsOf(lostEmbedded).filter((path) => sides.get(path) === 'code'),
    orphans: [
      ...pathsOf(concerned.filter((file) => isOrphan(file, deletedCode, code))),
      ...pathsOf(deletedCode.filter((file) => lostEmbedded.includes(file))),
    ],
    hasNewIds: files.some((file) => states.get(file) === 'followed' && hasOtherIds(file)),
    names: () => (names ??= changedNames(code, files)),
  };
}

function isOrphan(file: TestVersions, deleted: ChangedText[], code: ChangedText[]): boolean {
  if (file.now !== undefined) return false;
  if (file.spliced) return deleted.some(({ path }) => path === file.path);
  return needsAny(file, deleted, code);
}

function hasOtherIds({ was, now, old, current }: TestVersions): boolean {
  const idOf = (test: TestCase): string => `${wordsIn(test.scope).join()} ${titlesIn([test])[0]}`;
  const ids = new Set(current.cases.map(idOf));
  return was === undefined || now === undefined || !old.cases.every((test) => ids.has(idOf(test)));
}

function hasChangedSupport({ path, old, current }: TestVersions, renames: Renames): boolean {
  return !old.cases.length || !keepsSupports(old, current, syntaxOf(path)!, following(renames));
}

function hasLostData({ old, current }: TestVersions): boolean {
  const valuesIn = ({ tokens }: Support): string[] =>
    tokens.filter((token) => isText(token) || /^\d/.test(token));
  const kept = current.supports.map(valuesIn);
  const isLost = (support: Support): boolean =>
    support.kind === 'data' && !kept.some((values) => isSubsequence(valuesIn(support), values));
  return current.cases.length > 0 && old.supports.some(isLost);
}
