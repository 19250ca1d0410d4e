// After the first round: makes the further runs that show what the work did to the tests.
import { runIn } from '../../checks/run.ts';
import { withoutRetries } from '../../checks/select.ts';
import type { Trials } from '../../checks/trials.ts';
import type { TestResults } from '../../contract/test-results.ts';
import type { TestFacts } from '../../observe/tests/compare.ts';
import type { TestBench } from './bench.ts';
import { findRetired } from './retired.ts';
import { type CensusQuestion, takeCensus } from './take-census.ts';
import { tryNewTests, tryOldTests } from './try-crossed.ts';

interface TestsQuestion extends Pick<CensusQuestion, 'changes' | 'redefined' | 'isWaived'> {
  /** Reads the changed tests. More results, by a check's name, may show more files to be tests. */
  readTests(more?: Map<string, TestResults>): Promise<TestFacts>;
  needsProof: boolean;
}

export async function compareRuns(
  benches: TestBench[],
  question: TestsQuestion,
): Promise<{ tests: TestFacts; trials: Trials }> {
  let tests = await question.readTests();
  // Only a run of the baseline can show whether some of the changed files were tests.
  if (tests.unsure.length && !question.isWaived) {
    tests = await question.readTests(await resultsAtBaseline(benches));
  }
  const retired = await findRetired(benches, tests);
  const trials: Trials = { oldTests: [], proof: [], censuses: [], retired };

  for (const bench of benches) {
    const trial = await tryOldTests(bench, tests, retired);
    const census =
      bench.isGreen && (await takeCensus(bench, { ...question, tests, retired, trial }));
    const proof = question.needsProof && (await tryNewTests(bench, tests));
    if (trial) trials.oldTests.push(trial);
    if (census) trials.censuses.push(census);
    if (proof) trials.proof.push(proof);
  }
  return { tests, trials };
}

async function resultsAtBaseline(benches: TestBench[]): Promise<Map<string, TestResults>> {
  const found = new Map<string, TestResults>();
  for (const bench of benches.filter(({ isGreen, onWork }) => isGreen && onWork.results)) {
    const results = runIn(await bench.run(bench.baseline, withoutRetries(bench.check)))?.results;
    if (results) found.set(bench.check.name, results);
  }
  return found;
}
