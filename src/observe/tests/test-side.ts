// Is a changed file part of the tests? The runners' results say so first, then a check's `tests`,
// and last the ecosystem's convention.
import { posix } from 'node:path';
import { matcher } from '../../contract/fence.ts';
import { canRun, type TestResults } from '../../contract/test-results.ts';
import { hasInlineTests, isSourceFile, testLanguageFor } from '../../ecosystems/index.ts';
import { hasTitle, isSameFile } from '../../text/test-names.ts';
import { belongsToTests, isPlainlyOfTests } from './belonging.ts';
import { readTestFile, type TestCase } from './cases.ts';
import { titlesIn } from './presence.ts';
import type { ChangedText } from './texts.ts';

/** One configured check, with the results of the runs that were made of it so far. */
export interface CheckEvidence {
  cwd?: string;
  tests?: string[];
  results: TestResults[];
}

/** `mixed` is code with tests inside that cannot be put back by themselves, such as doctests. */
type Side = 'tests' | 'mixed' | 'code';

/** By path. */
export function sidesOf(files: ChangedText[], checks: CheckEvidence[]): Map<string, Side> {
  const named = new Set(checks.flatMap(filesNamedBy));
  return new Map(files.map((file) => [file.path, sideOf(file, checks, named)]));
}

function sideOf(file: ChangedText, checks: CheckEvidence[], named: ReadonlySet<string>): Side {
  const { path, was = '', now = '' } = file;
  const isListed = checks.some(({ tests }) => tests && matcher(tests)(path));
  if (isListed) return 'tests';
  const wasRun = named.has(path) || hasNamedTest(file, checks) || hasNamedDoctest(file, named);
  if (!wasRun) {
    const isByConvention =
      isPlainlyOfTests(path) || (belongsToTests(path) && casesOf(file).length > 0);
    return isByConvention && !isOverruled(file, checks) ? 'tests' : 'code';
  }
  const language = testLanguageFor(path);
  if (belongsToTests(path) || !language) return 'tests';
  // A runner names such a file for its doctests, whatever other tests it declares.
  if (hasInlineTests(path) || hasDoctest(file)) return 'mixed';
  const holdsCode = language.offersCode
    ? language.offersCode.test(`${was}\n${now}`)
    : !casesOf(file).length;
  return holdsCode ? 'mixed' : 'tests';
}

/** If a check lists its `tests`, a source file that declares no test is code, even in a folder called `test`. */
function isOverruled(file: ChangedText, checks: CheckEvidence[]): boolean {
  const isInListingCheck = checks.some(
    ({ tests, cwd = '.' }) => tests && matcher([cwd])(file.path),
  );
  const isSetUp = testLanguageFor(file.path)?.supports?.test(file.path);
  return isInListingCheck && isSourceFile(file.path) && !isSetUp && !casesOf(file).length;
}

/** The files that the runners name, by their paths from the root. */
function filesNamedBy({ cwd = '.', results }: CheckEvidence): string[] {
  const printed = results
    .flatMap(({ runners }) => runners)
    // A Rust doctest is named `src/lib.rs - add`, and node:test names a script by its path.
    .flatMap(
      ({ files, tests = [] }) =>
        files ?? tests.map(({ name, file }) => file ?? name.split(' - ')[0]!),
    );
  return [...new Set(printed)].flatMap((name) =>
    [cwd, '.'].map((folder) => posix.join(folder, name.replaceAll('\\', '/'))),
  );
}

/** Whether a runner that lists no files printed the title of a test in this one. */
function hasNamedTest(file: ChangedText, checks: CheckEvidence[]): boolean {
  // Rust's inline tests are told from their file's code by `splitInline`.
  if (hasInlineTests(file.path)) return false;
  return checks
    .flatMap(({ results }) => results.flatMap(({ runners }) => runners))
    .filter((runner) => !runner.files && canRun(runner, file.path))
    .some(({ names = [] }) =>
      titlesIn(casesOf(file)).some((title) => names.some((name) => hasTitle(name, title))),
    );
}

/** `python -m doctest` names a module without its folder. */
function hasNamedDoctest(file: ChangedText, named: ReadonlySet<string>): boolean {
  if (hasInlineTests(file.path) || !hasDoctest(file)) return false;
  return [...named].some((name) => isSameFile(name, file.path));
}

function hasDoctest({ path, was = '', now = '' }: ChangedText): boolean {
  const doctest = testLanguageFor(path)?.doctest;
  return doctest !== undefined && [was, now].some((text) => text.search(doctest) >= 0);
}

function casesOf({ path, was, now }: ChangedText): TestCase[] {
  return [was, now].flatMap((text) => declaredIn(path, text));
}

/** The tests that a file spells out, whatever it is called. */
export function declaredIn(path: string, text = ''): TestCase[] {
  const language = testLanguageFor(path);
  // Most source has no line that could declare a test, and is not worth an outline.
  const mayDeclare =
    language && text.split('\n').some((line) => line.length < 500 && language.test.test(line));
  return mayDeclare ? readTestFile(path, text, language).cases : [];
}
