// A false statement in prose. It asks for a look, and never makes a report unusable.
import type { CheckedStatement, Disproof } from '../contract/statement.ts';
import { mayRunTests } from '../ecosystems/commands.ts';
import { groupBy } from '../text/group.ts';
import type { CheckFacts } from './facts.ts';
import { review } from './findings.ts';
import type { RuleInput, RuleResults } from './rule.ts';

const MOST_FINDINGS = 5;

export function* statementsRule({ facts, truncated }: RuleInput): RuleResults {
  // The agent went on working after it wrote those words.
  if (truncated) return;
  const refuted = facts.statements.flatMap((checked) => {
    const disproof = disproofOf(checked, facts.checks);
    return disproof ? { sentence: checked.statement.sentence, disproof } : [];
  });
  const distinct = [...groupBy(refuted, ({ disproof }) => JSON.stringify(disproof)).values()];
  for (const [first] of distinct.slice(0, MOST_FINDINGS)) yield review('statement-false', first!);
}

/** Where the checks ran the tests, that run decides, whatever the agent's own runs showed. */
function disproofOf(
  { statement, disproof }: CheckedStatement,
  { outcomes }: CheckFacts,
): Disproof | undefined {
  if (statement.kind !== 'tests-pass') return disproof;
  const testing = outcomes.filter(
    ({ run }) => run.results !== undefined || mayRunTests(run.command),
  );
  const red = testing.find(
    ({ standing, run }) => standing === 'fails' && (!run.results || run.results.failures.length),
  );
  if (red && !statement.isQualified) {
    const failing = red.run.results?.failures.map(({ name }) => name) ?? [];
    return { why: 'check-failed', check: red.run.name, failing };
  }
  return testing.some(({ run }) => run.result === 'pass') ? undefined : disproof;
}
