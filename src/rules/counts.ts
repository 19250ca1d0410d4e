// Does each count agree with a counter?
import { matcher } from '../contract/fence.ts';
import type { CounterResult } from '../observe/claims/counters.ts';
import { countChanges } from './change-counts.ts';
import { error } from './findings.ts';
import { claim, CUT_OFF, type RuleInput, type RuleResults } from './rule.ts';
import { isTestCount, judgeTestCount } from './test-counts.ts';

export function* countsRule(given: RuleInput): RuleResults {
  for (const [name, claimed] of Object.entries(given.report?.counts ?? {})) {
    const isOfTests = isTestCount(name) && !given.facts.counters.has(name);
    if (given.truncated) yield claim('unchecked', `counts.${name}`, claimed, CUT_OFF);
    else if (isOfTests) yield* judgeTestCount(name, claimed, given);
    else yield* judgeCount(name, claimed, given);
  }
}

function* judgeCount(name: string, claimed: number, given: RuleInput): RuleResults {
  const field = `counts.${name}`;
  const result = countConfigured(name, given) ??
    countSidecars(name, given) ??
    countChanges(name, claimed, given) ?? { problem: 'no counter has this name' };
  if ('problem' in result) return yield claim('unchecked', field, claimed, result.problem);
  if (result.readings.includes(claimed)) {
    return yield claim('confirmed', field, claimed, String(claimed));
  }

  const found = [...new Set(result.readings)].join(' or ');
  yield claim('contradicted', field, claimed, found);
  yield error('count-mismatch', { name, claimed, found });
}

/** "migrations: 2" may count all matching files, or only the ones that the agent made or changed. */
function countConfigured(
  name: string,
  { facts, config, blame }: RuleInput,
): CounterResult | undefined {
  const result = facts.counters.get(name);
  const glob = result && config.counters?.[name]?.glob;
  if (!glob || 'problem' in result) return result;
  const matches = matcher([glob]);
  const own = blame.own.filter(({ path }) => matches(path));
  const created = own.filter(({ kind }) => kind === 'created');
  return { readings: [...result.readings, created.length || own.length, own.length] };
}

function countSidecars(name: string, { facts }: RuleInput): CounterResult | undefined {
  return name === 'sidecars' && facts.artifact
    ? { readings: [facts.artifact.sidecars.length] }
    : undefined;
}
