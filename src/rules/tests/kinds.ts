// The values that findings about old tests carry.
import type { Failure } from '../../contract/test-results.ts';
import type { Fate } from '../../observe/tests/fates.ts';

/** An old test that fails on the new code, and what was done to it. */
export interface BrokenTest {
  path: string;
  name: string;
  how: Fate['how'];
  failure?: Failure;
  /** It fails only for a name that the code no longer has. */
  lacksName?: boolean;
  /** The assertions that it lost, and the ones that it gained. */
  edits?: { was: string[]; now: string[] };
}

/** A test, or with no name a whole file, and what became of it. */
export interface WeakenedTest {
  path: string;
  name: string;
  how: Fate['how'] | 'focused' | 'unrun';
}

/** `before` and `now` are the numbers of tests that ran, if the runs gave them. */
export interface LostTests {
  tests: WeakenedTest[];
  before?: number;
  now?: number;
}
