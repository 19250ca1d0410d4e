// Does the report's `gate` agree with what the checks showed?
import { review, warning } from './findings.ts';
import { checkedClaim, claim, CUT_OFF, type RuleInput, type RuleResults } from './rule.ts';

const FIELD = 'results.gate';

export function* gateRule({ report, truncated, facts }: RuleInput): RuleResults {
  const claimed = report?.results.gate;
  if (!claimed || claimed === 'not-run') return;
  const { gate, skipped, outcomes } = facts.checks;
  if (truncated) return yield claim('unchecked', FIELD, claimed, CUT_OFF);
  if (gate === 'unchecked') {
    const why = skipped ? 'no check was run' : 'the checks settle nothing';
    yield claim('unchecked', FIELD, claimed, why);
    if (claimed === 'pass' && skipped) {
      yield review('gate-unchecked', { configured: skipped !== 'not-configured' });
    }
  } else if (claimed === 'fail' && gate === 'pass') {
    // The agent may have run more than is configured, so its `fail` may be true.
    yield claim('unchecked', FIELD, claimed, 'the configured checks pass');
    // `gate-clouded` already says that the check fails in the tree where the agent ran it.
    if (!outcomes.some(({ standing }) => standing === 'passes-alone')) yield warning('gate-green');
  } else {
    yield checkedClaim(claimed === gate, FIELD, claimed, gate);
  }
}
