// A deleted test file is retired if it can no longer load, because the code that it tested is
// deleted too.
import { posix } from 'node:path';
import { type CheckRun, runIn } from '../../checks/run.ts';
import { testsThatRan } from '../../checks/test-ids.ts';
import { isLoadFailure, showsLoadError } from '../../ecosystems/failures.ts';
import { pathsOf } from '../../git/changes.ts';
import type { TestFacts, TestSideFile } from '../../observe/tests/compare.ts';
import { testsAmong } from '../../observe/tests/presence.ts';
import type { TestBench } from './bench.ts';
import { planOldTests } from './try-crossed.ts';

/** A compiler stops after some errors, so one run may not show every file that cannot load. */
const MOST_ROUNDS = 3;

export async function findRetired(benches: TestBench[], tests: TestFacts): Promise<string[]> {
  const orphans = tests.orphans.filter((path) => !tests.allowed.includes(path));
  const testFiles = tests.files.filter(({ path, spliced }) => !spliced && orphans.includes(path));
  // A test inside a deleted source file has no code left to run on.
  const retired = orphans.filter((path) => !pathsOf(testFiles).includes(path));
  for (const bench of benches) {
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const undecided = testFiles.filter(({ path }) => !retired.includes(path));
      const plan = undecided.length ? await planOldTests(bench, tests, retired) : undefined;
      const crossed = plan && runIn(await bench.run(plan.version, plan.part.check));
      const found = undecided.filter((file) => crossed && cannotLoad(file, crossed));
      if (!found.length) break;
      retired.push(...pathsOf(found));
    }
  }
  return retired;
}

function cannotLoad({ path, old }: TestSideFile, { result, results, log }: CheckRun): boolean {
  const failures = results?.failures ?? [];
  const unloaded = failures.filter(isLoadFailure);
  const printed = unloaded.flatMap(({ name, file = '', message }) => [name, file, ...message]);
  const hasLoadError = unloaded.length > 0 || showsLoadError(log);
  const isNamed = [...printed, log].some((text) => text.includes(posix.basename(path)));
  // If one test imports the deleted module in its body, the file's other tests may still work.
  const reached = [
    ...testsThatRan(results).filter((each) => each.result === 'passed'),
    ...failures.filter((each) => !unloaded.includes(each)),
  ];
  const hasRun = testsAmong(reached, old).size > 0;
  return result === 'fail' && hasLoadError && isNamed && !hasRun;
}
