// How far the brief lets the agent change the old tests.
import type { Brief } from '../../contract/brief.ts';
import type { GradingTerms } from '../facts.ts';

/** With a list of globs in place of `true`, the covered files are in `TestFacts.allowed`. */
export function mayChangeAnyTest(brief: Brief): boolean {
  return brief.allow_test_changes === true;
}

/** An agent that admits a red gate does not claim that its refactoring holds. */
export function mustKeepBehaviour({ brief, report }: GradingTerms): boolean {
  const isExcepted = mayChangeAnyTest(brief) || report?.results.gate === 'fail';
  return brief.keep_behaviour === true && !isExcepted;
}
