// The runs that are compared with the first round's, to see what a change did to the tests.
import type { TestResults } from '../contract/test-results.ts';
import type { CheckRun, NoAnswer } from './run.ts';

/** One version's tests on the other's code, for one check. */
export interface Trial {
  /** The gate's own run of the check. */
  onWork: CheckRun;
  /** The changed files of the tests that this check may run or read. */
  paths: string[];
  /** A subset of the check ran only those files. */
  isNarrowed: boolean;
  /** The run of these tests on the other version's code. Absent if it could not be made. */
  crossed?: CheckRun;
  /** The same tests on their own code, in the same kind of checkout. Only after a failure. */
  control?: CheckRun;
  /** Why these runs do not settle the question, if the cause lies in the checkout. */
  noAnswer?: NoAnswer;
}

/** The tests that one check ran before the work, beside those that it runs now. */
export interface Census {
  onWork: CheckRun;
  /** It was taken only because more tests are skipped, or fewer run, than in the last stored run. */
  isOnlyForSkips: boolean;
  /** The results before the work. Absent if no run could show them. */
  before?: TestResults;
  now?: TestResults;
  noAnswer?: NoAnswer;
}

export interface Trials {
  oldTests: Trial[];
  proof: Trial[];
  /** One for each check that may have lost a test. */
  censuses: Census[];
  /** Deleted files whose tests can no longer load, as the code that they tested is deleted too. */
  retired: string[];
}

export const NO_TRIALS: Trials = { oldTests: [], proof: [], censuses: [], retired: [] };
