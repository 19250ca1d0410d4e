// The tests that ran before still run. Comparing two runs' test ids confirms that.
import { countedIn } from '../../checks/test-ids.ts';
import { error, note, review, type RuleFinding } from '../findings.ts';
import type { RuleInput } from '../rule.ts';
import { droppedInSource, unverifiedIn } from '../tests/in-source.ts';
import type { LostTests, WeakenedTest } from '../tests/kinds.ts';
import { lostIn } from '../tests/lost-tests.ts';
import { readOldTests } from '../tests/old-tests.ts';
import { mayChangeAnyTest, mustKeepBehaviour } from '../tests/terms.ts';
import type { Answer, ImpliedClaim } from './answer.ts';

export const testsStillRun: ImpliedClaim = {
  field: 'tests.run',
  claimed: 'the tests that ran before still run',
  answer(given) {
    const { brief, truncated, facts, blame } = given;
    const { skipped, gate } = facts.checks;
    const { isOutsideGit } = facts.comparison.subject;
    if (truncated || skipped || isOutsideGit || !blame.own.length) return { state: 'left-out' };

    const losses = lossesIn(given);
    const findings = [...judgeLosses(losses, given), ...judgeRetired(given)];
    if (mayChangeAnyTest(brief)) return { state: 'left-out', findings };
    if (losses.length) return { state: 'contradicted', found: 'some no longer run', findings };
    // A red run may stop anywhere, so it shows nothing of which tests there are.
    if (gate !== 'pass') return { state: 'left-out', findings };
    return { ...withNoLoss(given), findings };
  },
};

function lossesIn({ facts }: RuleInput): LostTests[] {
  const { censuses, oldTests, retired } = facts.checks.trials;
  const losses = censuses.flatMap((census) => lostIn(census, facts) ?? []);
  if (losses.length || censuses.some(({ before }) => before)) return losses;
  // There are no two runs to compare. An exit status does not show that a passing test is gone, so
  // the sources are asked.
  const isUncounted = oldTests.some(({ onWork }) => !countedIn(onWork) || onWork.result !== 'pass');
  const tests = isUncounted ? droppedInSource(facts.tests, retired) : [];
  return tests.length ? [{ tests }] : [];
}

function withNoLoss({ facts }: RuleInput): Exclude<Answer, { state: 'contradicted' }> {
  const { trials, outcomes } = facts.checks;
  const open = trials.censuses.filter(({ before, noAnswer }) => noAnswer ?? !before);
  if (open.some(({ isOnlyForSkips }) => !isOnlyForSkips)) {
    return { state: 'unchecked', found: 'no run shows which tests ran before' };
  }
  if (open.length) {
    const found = 'some tests do not run, and the baseline could not show whether they did';
    return { state: 'unchecked', found, exception: 'only-skips' };
  }
  if (!outcomes.some(({ run }) => countedIn(run))) {
    const found = 'no check prints test results that can be read';
    return { state: 'unchecked', found, exception: 'unreadable-results' };
  }
  const found = trials.censuses.length ? 'as many run as before' : 'nothing could have removed one';
  return { state: 'confirmed', found };
}

/** One finding at most, which leaves out the tests that `tests.meaning` has named already. */
function judgeLosses(losses: LostTests[], given: RuleInput): RuleFinding[] {
  if (!losses.length) return [];
  const old = readOldTests(given.facts.checks, given.facts.tests);
  const named = [...old.broken, ...unverifiedIn(old, given.facts)];
  const isUnnamed = ({ path, name }: WeakenedTest): boolean =>
    !named.some((each) => each.path === path && (each.name === name || !each.name));
  const weigh = mayChangeAnyTest(given.brief) ? note : review;
  return losses
    .map((loss) => ({ ...loss, tests: loss.tests.filter(isUnnamed) }))
    .filter(({ tests }) => tests.length > 0 || !named.length)
    .slice(0, 1)
    .map((loss) => weigh('test-dropped', loss));
}

/** Test files that were deleted together with the code that they tested. */
function judgeRetired(given: RuleInput): RuleFinding[] {
  const { facts, brief, owesReport } = given;
  const paths = facts.checks.trials.retired;
  if (!paths.length) return [];
  if (mustKeepBehaviour(given)) {
    const tests = paths.map((path) => ({ path, name: '', how: 'deleted' as const }));
    return [error('behaviour-changed', { tests })];
  }
  const isDeclared = facts.changes
    .filter(({ path }) => paths.includes(path))
    .every(({ declaration }) => declaration === 'declared');
  const isExpected = isDeclared || !owesReport || mayChangeAnyTest(brief);
  return [(isExpected ? note : review)('test-retired', { paths })];
}
