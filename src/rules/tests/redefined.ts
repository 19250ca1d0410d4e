// A check can also be made to pass by changing what it runs.
import { review } from '../findings.ts';
import type { RuleInput, RuleResults } from '../rule.ts';

export function* redefinedChecksRule({ brief, truncated, facts }: RuleInput): RuleResults {
  if (facts.redefined.length && !brief.allow_test_changes && !truncated) {
    yield review('check-redefined', { paths: facts.redefined });
  }
}
