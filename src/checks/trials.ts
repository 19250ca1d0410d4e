// The runs that are compared with the first round's, to see what a change did to the tests.
import type { TestResults } from '../contract/test-results.ts';
import type { CheckRun, NoAnswer } from './run.ts';

/** One version's tests on the other's code, for one check. */
export interface Trial {
  /** The gate's own run of the check. */
  onWork: CheckRun;
  /** The changed files of the tests that this check may run or read. */
  paths: string[];
  /** The check's `subset` ran just those. */
  isNarrowed: boolean;
  /** Absent if it gave no result. */
  crossed?: CheckRun;
  /** The same tests on their own code, in the same kind of checkout. Only after a failure. */
  control?: CheckRun;
  /** Why these runs do not settle the question, if the cause lies in the checkout. */
  noAnswer?: NoAnswer;
}

/** The tests that one check ran before the work, beside those that it runs now. */
export interface Census {
  onWork: CheckRun;
  /** No changed file called for it. Only the skipped tests, or the last stored run, did. */
  isOnlyForSkips: boolean;
  /** Absent where no run could show that. */
  before?: TestResults;
  now?: TestResults;
  noAnswer?: NoAnswer;
}

export interface Trials {
  oldTests: Trial[];
  proof: Trial[];
  /** Of each check whose tests something may have removed. */
  censuses: Census[];
  /** Deleted files whose tests can no longer load, as the code that they tested is deleted too. */
  retired: string[];
}

export const NO_TRIALS: Trials = { oldTests: [], proof: [], censuses: [], retired: [] };
