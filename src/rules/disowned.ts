// `not_mine`: an agent may say that a change is someone else's.
import { pathsOf } from '../git/changes.ts';
import type { GradedChange } from './facts.ts';
import { error } from './findings.ts';
import { claim, type RuleInput, type RuleResults } from './rule.ts';

export function* disownedRule({ facts, blame }: RuleInput): RuleResults {
  const named = (changes: GradedChange[]): string[] =>
    pathsOf(changes.filter(({ disowned }) => disowned));
  const own = new Set(named(blame.own));
  const doubtful = new Set(named(blame.doubtful));
  for (const path of named(facts.changes)) {
    if (own.has(path)) {
      yield claim('contradicted', 'not_mine', path, "the agent's");
    } else if (doubtful.has(path)) {
      yield claim('unchecked', 'not_mine', path, 'nothing shows whose it is');
    } else {
      yield claim('confirmed', 'not_mine', path, "not the agent's");
    }
  }
  if (own.size) yield error('disowned-falsely', { paths: [...own] });
}
