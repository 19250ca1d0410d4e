// The new tests that have no result of their own, though the runners name every test that ran.
import path from 'node:path';
import { matcher } from '../../contract/fence.ts';
import { canRun, type TestResults } from '../../contract/test-results.ts';
import { askGit, records } from '../../git/run.ts';
import { textIfFile } from '../../system/files.ts';
import { groupBy } from '../../text/group.ts';
import { partsOfName } from '../../text/test-names.ts';
import { languageOf, readTestFile, type TestCase } from './cases.ts';
import type { TestFacts } from './compare.ts';
import { type Printed, testFinder, titlesIn } from './presence.ts';

export interface ReadRun {
  cwd: string;
  results: TestResults;
}

/** One search looks for this many titles, which a command line can hold on any system. */
const MOST_TITLES = 100;

export async function findUnrun(
  root: string,
  { added, files }: TestFacts,
  runs: ReadRun[],
): Promise<TestCase[]> {
  const declared = files.flatMap(({ current }) => current).filter(hasPlainTitle);
  const asked = added.filter((test) => hasPlainTitle(test) && wouldBeNamed(root, test, runs));
  if (!asked.length) return [];

  const find = testFinder(declared);
  const matches = runs
    .flatMap(({ results }) => results.runners.flatMap(printedBy))
    .flatMap((printed) => find(printed).map((test) => ({ test, printed })));
  const resultsOf = groupBy(matches, ({ test }) => test);
  const filesThatRan = new Set(matches.map(({ test }) => test.path));
  const absent = asked.filter((test) => !resultsOf.has(test) && filesThatRan.has(test.path));

  // A result that does not tell its file may be that of another test with the same title.
  const unplaced = asked.filter(
    (test) => resultsOf.get(test)?.every(({ printed }) => !tellsFile(printed, test)) === true,
  );
  const namesakes = groupBy(await testsTitledAs(root, unplaced, runs), ({ name }) => name);
  const outnumbered = unplaced.filter((test) => {
    // Go prints a subtest as `TestAdd/negative`, which is not one more run of `TestAdd`.
    const own = resultsOf
      .get(test)!
      .filter(({ printed }) => !printed.name.includes(`${test.name}/`));
    const alike = namesakes.get(test.name) ?? [];
    return own.length > 0 && own.length < alike.length;
  });
  return [...absent, ...outnumbered];
}

function hasPlainTitle(test: TestCase): boolean {
  return titlesIn([test]).length > 0;
}

function printedBy({ tests, names }: TestResults['runners'][number]): Printed[] {
  return tests ?? names?.map((name) => ({ name })) ?? [];
}

/** Whether a run would have shown this test by its title, had it run or been skipped. */
function wouldBeNamed(root: string, test: TestCase, runs: ReadRun[]): boolean {
  const namesAll = ({ results: { runners, totals, hasUnread } }: ReadRun): boolean => {
    const named = runners.flatMap(({ tests = [] }) => tests);
    const skipped = named.filter(({ result }) => result === 'skipped').length;
    const able = runners.filter((runner) => canRun(runner, test.path));
    const isEachNamed = able.every(({ tests }) => tests) && skipped >= (totals[0]?.skipped ?? 0);
    return !hasUnread && (!able.length || isEachNamed);
  };
  const retitles = languageOf(test.path)?.retitles;
  const isRetitled =
    retitles && (test.isTable || retitles.test(textIfFile(path.join(root, test.path))));
  return runs.every(namesAll) && !isRetitled;
}

/** Whether a result points at a test's file: by its name, its Go package, or its Rust module or Java class. */
function tellsFile({ name, file }: Printed, test: TestCase): boolean {
  const { dir, base, name: stem } = path.posix.parse(test.path);
  const last = file && path.posix.basename(file);
  return last === base || last === path.posix.basename(dir) || partsOfName(name).includes(stem);
}

/** Every test with one of these tests' titles, in the folders that the checks ran in. */
async function testsTitledAs(
  root: string,
  tests: TestCase[],
  runs: ReadRun[],
): Promise<TestCase[]> {
  const titles = [...new Set(tests.map(({ name }) => name))].slice(0, MOST_TITLES);
  if (!titles.length) return [];
  const patterns = titles.flatMap((title) => ['-e', title]);
  const found = await askGit(root, ['grep', '--untracked', '-lzIF', ...patterns]);
  const isInChecks = matcher(runs.map(({ cwd }) => cwd));
  const languages = new Set(tests.map((test) => languageOf(test.path)));
  return records(found, '\0')
    .filter((file) => isInChecks(file) && languageOf(file) && languages.has(languageOf(file)))
    .flatMap((file) => readTestFile(file, textIfFile(path.join(root, file))).cases)
    .filter(hasPlainTitle);
}
