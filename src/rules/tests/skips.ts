// The tests that a run skipped. One may skip itself in a fresh checkout, for lack of an ignored file.
import type { CheckRun } from '../../checks/run.ts';
import { countedIn } from '../../checks/test-ids.ts';
import type { Trial } from '../../checks/trials.ts';
import type { TestOutcome, TestResults } from '../../contract/test-results.ts';

export function skippedIn(results?: TestResults): TestOutcome[] {
  const named = results?.runners.flatMap(({ tests = [] }) => tests) ?? [];
  return named.filter(({ result }) => result === 'skipped');
}

/** Whether the run in the checkout skipped more tests than the run on the work did. */
export function skipsMore({ crossed, onWork }: Trial): boolean {
  const skipped = (run?: CheckRun): number => countedIn(run)?.totals[0]?.skipped ?? 0;
  return skipped(crossed) > skipped(onWork);
}
