// Is the task finished, in the terms of the brief's `done`?
import type { Owner } from '../contract/owner.ts';
import { pathsOf } from '../git/changes.ts';
import { answerItem } from './done-items.ts';
import { error, review, reviewNote } from './findings.ts';
import type { RuleInput, RuleResults } from './rule.ts';

export function* doneRule(given: RuleInput): RuleResults {
  const { parsed, report, truncated, givesVerdict, config, facts, blame } = given;
  // A patch has no return, and stands for finished work. A receipt may be of work under way.
  const verdict = parsed ? report?.verdict : 'complete';
  if (!givesVerdict || truncated || (verdict !== 'complete' && verdict !== 'partial')) return;

  const ignored = (owner: Owner): string[] =>
    pathsOf(facts.ignored.filter((each) => each.owner === owner));
  // A change in a sibling's fence counts as the sibling's, but this agent may still have made it.
  const disputed = facts.changes.filter(({ reason }) => reason === 'sibling-fence');
  const evidence = {
    own: [...pathsOf(blame.own), ...ignored('agent')],
    doubtful: [
      ...pathsOf([...blame.doubtful, ...blame.output, ...disputed]),
      ...ignored('unknown'),
    ],
    outcomes: facts.checks.outcomes,
    config,
  };
  const isOwed = verdict === 'complete';
  for (const lookup of facts.done) {
    const { paths = [], ...claim } = answerItem(lookup, evidence);
    yield claim;
    if (claim.state === 'unchecked') yield review('done-unchecked', claim);
    if (claim.state === 'contradicted') {
      yield (isOwed ? error : reviewNote)('not-done', { ...claim, paths, isOwed });
    }
  }
}
