// A check can also be made to pass by changing what it runs.
import { changeableTests } from '../../contract/fence.ts';
import { review } from '../findings.ts';
import type { RuleInput, RuleResults } from '../rule.ts';

export function* redefinedChecksRule({ brief, truncated, facts }: RuleInput): RuleResults {
  const isAllowed = changeableTests(brief);
  const paths = facts.redefined.filter((path) => !isAllowed(path));
  if (paths.length && !truncated) yield review('check-redefined', { paths });
}
