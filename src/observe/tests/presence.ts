// Which tests there are to run, so that a green check can be asked whether it ran them.
import path from 'node:path';
import { canRun, type RunnerResults, type TestResults } from '../../contract/test-results.ts';
import { isSourceFile } from '../../ecosystems/index.ts';
import { projectFiles } from '../../git/list-files.ts';
import { textIfFile } from '../../system/files.ts';
import { groupBy } from '../../text/group.ts';
import { hasTitle, isSameFile, partsOfName } from '../../text/test-names.ts';
import { languageOf, readTestFile, SKIP, type TestCase } from './cases.ts';

/** A test file, with the tests that its source spells out. */
interface DeclaringFile {
  path: string;
  cases: TestCase[];
}

/** A title that is built as the test runs, or has escapes, is printed otherwise than it is typed. */
const IS_COMPUTED = /[$%\\{#]/;

export function titlesIn(cases: TestCase[]): string[] {
  const running = cases.filter(({ skip, isLiteral }) => skip === SKIP.never && isLiteral);
  return running.map(({ name }) => name).filter((name) => name && !IS_COMPUTED.test(name));
}

/** Whether a folder of the project holds tests of the kind that some runners run. */
export async function hasTests(
  root: string,
  folder: string,
  runners: RunnerResults[],
): Promise<boolean> {
  const files = await projectFiles(root, folder);
  return files
    .filter((file) => languageOf(file) && runners.some((runner) => canRun(runner, file)))
    .some((file) => readTestFile(file, textIfFile(path.join(root, file))).cases.length > 0);
}

/** Whether a run ran a file. `unknown` where its results name neither the file nor its tests. */
export function presenceOf(file: DeclaringFile, run: Tries): 'ran' | 'left-out' | 'unknown' {
  const tries = [run.results, run.firstTry?.results].filter((each) => each !== undefined);
  const signs = tries.map(({ runners, hasUnread }) => ({
    hasUnread,
    seen: runners.map((runner) => hasRun(runner, file)),
  }));
  if (signs.some(({ seen }) => seen.includes(true))) return 'ran';
  const isLeftOut = signs.some(({ seen, hasUnread }) => !hasUnread && !seen.includes(undefined));
  return isLeftOut ? 'left-out' : 'unknown';
}

interface Tries {
  results?: TestResults;
  firstTry?: Tries;
}

function hasRun(runner: RunnerResults, { path, cases }: DeclaringFile): boolean | undefined {
  const { files, names } = runner;
  if (!canRun(runner, path)) return false;
  if (files) return files.some((file) => isSameFile(file, path));
  const titles = titlesIn(cases);
  // node:test names a file as one test if that file has its own way to run them.
  const isOfFile = (name: string): boolean =>
    isSameFile(name, path) || titles.some((title) => hasTitle(name, title));
  if (names?.some(isOfFile)) return true;
  return names && titles.length ? false : undefined;
}

/** Whether a printed result may be from a file. A runner may name no file, or only a package. */
export function mayBeIn({ file }: { file?: string }, path: string): boolean {
  return file === undefined || !isSourceFile(file) || isSameFile(file, path);
}

/** An outcome or a failure, as a runner printed it. */
export interface Printed {
  name: string;
  file?: string;
}

/** Whether a printed result is that of a test in the sources. */
export function isOfTest(printed: Printed, test: TestCase): boolean {
  const start = beforePlaceholder(test.name);
  const isNamed =
    start === test.name
      ? hasTitle(printed.name, test.name)
      : start.length > 3 && printed.name.includes(start);
  return isNamed && mayBeIn(printed, test.path);
}

/**
 * Gives the tests for which `isOfTest` holds, in their order. Each test is filed under the rarest
 * word of its title, since moving a folder can give 50,000 results to match with as many tests.
 */
export function testFinder(tests: TestCase[]): (printed: Printed) => TestCase[] {
  const words = tests.map(({ name }) => {
    const start = beforePlaceholder(name);
    // The start of a computed title may be printed in the middle of a word.
    return start === name ? partsOfName(name) : partsOfName(start).slice(1, -1);
  });
  const uses = groupBy(words.flat(), (word) => word);
  const byRarity = (a: string, b: string): number => uses.get(a)!.length - uses.get(b)!.length;
  const filed = groupBy(tests.keys(), (at) => words[at]!.toSorted(byRarity)[0] ?? '');
  return (printed) =>
    [...new Set(['', ...partsOfName(printed.name)])]
      .flatMap((word) => filed.get(word) ?? [])
      .sort((a, b) => a - b)
      .map((at) => tests[at]!)
      .filter((test) => isOfTest(printed, test));
}

/** The tests that have a result among the printed ones. */
export function testsAmong(printed: Printed[], tests: TestCase[]): Set<TestCase> {
  return new Set(tests.length ? printed.flatMap(testFinder(tests)) : []);
}

function beforePlaceholder(title: string): string {
  return title.split(/[$%{]/)[0]!;
}
