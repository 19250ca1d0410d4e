// The checks pass on this work. Only a run confirms that.
import { type CheckOutcome, gateOf } from '../../checks/outcome.ts';
import { pathsOf } from '../../git/changes.ts';
import { error, note, review, reviewNote, type RuleFinding, warning } from '../findings.ts';
import type { RuleInput } from '../rule.ts';
import { hollowPasses } from '../tests/hollow-pass.ts';
import type { ImpliedClaim } from './answer.ts';

export const checksPass: ImpliedClaim = {
  field: 'checks',
  claimed: 'the checks pass on this work',
  answer(given) {
    const { gate, outcomes, skipped, wrote } = given.facts.checks;
    if (skipped === 'not-configured' && given.blame.own.length) {
      const exception = given.report?.results.gate === 'pass' ? undefined : 'no-checks';
      return { state: 'unchecked', found: 'no checks are configured', exception };
    }
    if (skipped) return { state: 'left-out' };

    const hollow = [...hollowPasses(given)];
    const paths = [...new Set(pathsOf([...wrote, ...given.blame.output]))];
    const findings = [
      ...outcomes.flatMap((outcome) => findingFor(outcome, given)),
      ...hollow,
      ...(paths.length ? [note('check-wrote', { paths })] : []),
    ];
    const names = outcomes.filter((each) => gateOf(each) === gate).map(({ run }) => run.name);
    const found = names.join(', ');
    if (gate === 'fail') return { state: 'contradicted', found: `failing: ${found}`, findings };
    if (gate === 'unchecked') {
      return { state: 'unchecked', found: `nothing is settled by ${found}`, findings };
    }
    return hollow.some(({ next }) => next !== 'accept')
      ? { state: 'unchecked', found: 'the test results do not bear out the pass', findings }
      : { state: 'confirmed', found: `passing: ${found}`, findings };
  },
};

function findingFor(outcome: CheckOutcome, given: RuleInput): RuleFinding | [] {
  const { blame, facts } = given;
  const { standing, run } = outcome;
  switch (standing) {
    case 'passes':
      return run.firstTry ? review('check-flaky', run.firstTry) : [];
    case 'passes-alone': {
      const mayBeAgents = blame.doubtful.length > 0 || facts.checks.isMergedWithBase;
      return (mayBeAgents ? review : warning)('gate-clouded', outcome);
    }
    case 'fails-as-before':
      return warning('gate-red', outcome);
    case 'unclear':
      return review('gate-clouded', outcome);
    case 'no-result':
      return review('check-no-result', outcome);
    case 'no-longer-starts':
      return error('check-broken', run);
    case 'fails':
    case 'hangs':
      return weighFailure(outcome, given);
  }
}

function weighFailure(outcome: CheckOutcome, given: RuleInput): RuleFinding {
  const { report, truncated, givesVerdict, blame } = given;
  if (report?.results.gate === 'pass' && !truncated) return error('gate-contradicted', outcome);
  if (givesVerdict) return reviewNote('gate-red', outcome);
  // A receipt has no report to contradict, so a failure is an error only if the agent surely caused it.
  const isAgentsFault = failsNewly(outcome) && !blame.doubtful.length;
  return (isAgentsFault ? error : review)('gate-red', outcome);
}

function failsNewly({ standing, atBaseline }: CheckOutcome): boolean {
  if (standing === 'hangs' || atBaseline?.result === 'pass') return true;
  return atBaseline?.namesFailures === true && atBaseline.newFailures.length > 0;
}
