import type { Finding } from '../../contract/grade.ts';
import type { Code, RuleFinding } from '../../rules/findings.ts';
import { escapeControls } from '../../text/safe-text.ts';
import { checkoutFindings } from './checkout.ts';
import { checkFindings } from './checks.ts';
import { commitFindings } from './commits.ts';
import { coverageFindings } from './coverage.ts';
import { fileFindings } from './files.ts';
import { harmFindings } from './harm.ts';
import { messageFindings } from './message.ts';
import { outcomeFindings } from './outcome.ts';
import { REMEDIES } from './remedies.ts';
import { roleFindings } from './roles.ts';
import { statementFindings } from './statements.ts';
import { testFindings } from './tests.ts';
import type { Wordings } from './wording.ts';

export const catalog: Wordings = {
  ...messageFindings,
  ...fileFindings,
  ...commitFindings,
  ...checkFindings,
  ...checkoutFindings,
  ...testFindings,
  ...coverageFindings,
  ...statementFindings,
  ...outcomeFindings,
  ...roleFindings,
  ...harmFindings,
};

export function wordFinding<C extends Code>(finding: RuleFinding<C>): Finding {
  const { code, severity, next, quiet, data } = finding;
  const { field, claimed, found, fix, undo, log, paths } = catalog[code](data);
  const comparison = claimed ? `claimed ${claimed}; found: ${found}` : found;
  const sentences = [comparison.replace(/(?<![.?])$/, '.'), fix].filter(Boolean);
  const message = escapeControls(`${field}: ${sentences.join(' ')}`);
  const optional = Object.entries({ claimed, fix, undo, log, paths, quiet }).filter(
    ([, value]) => value,
  );
  const remedy = REMEDIES[code];
  return { code, severity, next, remedy, field, message, found, ...Object.fromEntries(optional) };
}
