// A check exited 0. Do its test results bear that out?
import { mayRunTests } from '../ecosystems/commands.ts';
import { pathsOf } from '../git/changes.ts';
import { isSample } from '../observe/harm/leftovers.ts';
import { SKIP } from '../observe/tests/cases.ts';
import { leftOut } from '../observe/tests/presence.ts';
import { review, warning } from './findings.ts';
import type { RuleInput, RuleResults } from './rule.ts';

export function* hollowPassRule({ brief, facts, truncated }: RuleInput): RuleResults {
  const { runs, gate, skippedEveryTest } = facts.checks;
  if (truncated || gate !== 'pass') return;
  for (const run of runs) {
    const { results, atBaseline } = run;
    const showsFailure = results && (results.failures.length || results.totals[0]?.failed);
    if (showsFailure && !atBaseline) yield review('gate-hollow', { why: 'failure', run });
  }
  if (skippedEveryTest) {
    return yield review('gate-hollow', { why: 'no-test', run: skippedEveryTest });
  }

  const testing = runs.filter(({ command, results }) => results ?? mayRunTests(command));
  const unrun = facts.tests.changedFiles.filter(
    (file) => testing.length && !isSample(file.path) && testing.every((run) => leftOut(run, file)),
  );
  const switchedOff = brief.allow_test_changes
    ? []
    : facts.tests.added.filter(({ skip }) => skip === SKIP.always);
  const paths = [...new Set(pathsOf([...unrun, ...switchedOff]))];
  // A skipped test may only be a note of work to come.
  if (paths.length) {
    yield (unrun.length ? review : warning)('gate-hollow', { why: 'not-run', paths });
  }
}
