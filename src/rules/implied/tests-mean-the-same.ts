// The tests that ran before still mean the same. The old tests on the new code confirm that.
import { showsMissing } from '../../ecosystems/failures.ts';
import { groupBy } from '../../text/group.ts';
import { someOf } from '../../text/safe-text.ts';
import type { CheckFacts } from '../facts.ts';
import { error, note, review, type RuleFinding } from '../findings.ts';
import { mentions } from '../mentions.ts';
import type { RuleInput } from '../rule.ts';
import { unverifiedIn } from '../tests/in-source.ts';
import type { BrokenTest } from '../tests/kinds.ts';
import { readOldTests } from '../tests/old-tests.ts';
import { mayChangeAnyTest, mustKeepBehaviour } from '../tests/terms.ts';
import type { Exception, ImpliedClaim } from './answer.ts';

export const testsMeanTheSame: ImpliedClaim = {
  field: 'tests.meaning',
  claimed: 'the old tests still mean the same',
  answer(given) {
    const { brief, truncated, givesVerdict, facts, blame } = given;
    // A run that was cut off may have been half-way through moving a test.
    if (truncated) return { state: 'left-out' };
    const old = readOldTests(facts.checks, facts.tests);
    const unverified = unverifiedIn(old, facts);
    // Most work edits some assertion. A receipt that ran nothing has no ground to warn of that.
    const isRoutine =
      !givesVerdict && unverified.every(({ how }) => how === 'edited' || how === 'replaced');
    const isWaived = mayChangeAnyTest(brief);
    const weigh = isWaived || isRoutine ? note : review;
    const findings = [
      ...judgeBroken(old.broken, given),
      ...(unverified.length ? [weigh('test-unverified', { tests: unverified })] : []),
    ];

    const { skipped } = facts.checks;
    const isUntouched = !old.sightings.size && !unverified.length;
    if (isWaived || !blame.own.length || (skipped && isUntouched)) {
      return { state: 'left-out', findings };
    }
    if (old.broken.length) {
      return { state: 'contradicted', found: 'an old test fails on the new code', findings };
    }
    const unseen = [...old.sightings.keys()].filter((path) => old.sightings.get(path) !== 'seen');
    if (unverified.length || unseen.length) {
      const paths = [...new Set([...unverified.map(({ path }) => path), ...unseen])];
      const found = `no check was seen to run the old ${someOf(paths)}`;
      if (unverified.length) return { state: 'unchecked', found, findings };
      return { state: 'unchecked', found, exception: whyUnseen(facts.checks) };
    }
    const others = facts.tests.allowed.length ? ', apart from those that the brief allows' : '';
    const found = isUntouched
      ? `no old test was changed${others}`
      : 'the old tests pass on the new code';
    return { state: 'confirmed', found };
  },
};

function whyUnseen({ skipped, outcomes }: CheckFacts): Exception {
  if (skipped === 'not-configured') return 'no-checks';
  return skipped || outcomes.some(({ run }) => run.results) ? 'file-not-run' : 'unreadable-results';
}

function* judgeBroken(broken: BrokenTest[], given: RuleInput): Iterable<RuleFinding> {
  const { report, brief, facts } = given;
  const problems = report?.problems.map(({ what, evidence }) => `${what}\n${evidence}`) ?? [];
  const groups = groupBy(broken, (test) => {
    const { how, path, lacksName } = test;
    if (mustKeepBehaviour(given) && !mayFollowRenaming(test, given)) return 'behaviour-changed';
    if (lacksName || (how !== 'skipped' && how !== 'deleted')) return 'test-rewritten';
    const isDeclared = mentions(problems.join('\n'), path, facts.comparison.root);
    return isDeclared ? 'test-weakened-declared' : 'test-weakened';
  });
  for (const [code, tests] of groups) {
    const weigh = code === 'test-weakened' || code === 'behaviour-changed' ? error : review;
    yield (mayChangeAnyTest(brief) ? note : weigh)(code, { tests });
  }
}

/** The old test fails for a name that is gone, and its new version may just use the new name. */
function mayFollowRenaming({ how, failure, lacksName }: BrokenTest, { facts }: RuleInput): boolean {
  if (how === 'deleted' || how === 'skipped') return false;
  return failure ? showsMissing(failure.message, facts.tests.names().gone) : lacksName === true;
}
