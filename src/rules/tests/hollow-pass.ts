// A check exited 0. Do its test results bear that out?
import { changeableTests } from '../../contract/fence.ts';
import { pathsOf } from '../../git/changes.ts';
import { SKIP } from '../../observe/tests/cases.ts';
import type { TestSideFile } from '../../observe/tests/compare.ts';
import { presenceOf } from '../../observe/tests/presence.ts';
import { review, type RuleFinding, warning } from '../findings.ts';
import type { RuleInput } from '../rule.ts';

export function* hollowPasses({ brief, facts, truncated }: RuleInput): Iterable<RuleFinding> {
  const { outcomes, gate, skippedEveryTest, unrunTests = [] } = facts.checks;
  if (truncated || gate !== 'pass') return;
  for (const { run, standing } of outcomes) {
    const showsFailure = run.results?.failures.length || run.results?.totals[0]?.failed;
    if (showsFailure && standing !== 'fails-as-before') {
      yield review('gate-hollow', { why: 'failure', run });
    }
  }
  if (skippedEveryTest) {
    yield review('gate-hollow', { why: 'no-test', run: skippedEveryTest });
    return;
  }

  // A check whose results cannot be read is not seen to run anything, so it excuses no file.
  const readable = outcomes.map(({ run }) => run).filter(({ results }) => results);
  const isUnrun = ({ path, current }: TestSideFile): boolean =>
    current.some(({ skip }) => skip === SKIP.never) &&
    readable.every((run) => presenceOf({ path, cases: current }, run) === 'left-out');
  const unrun = readable.length ? facts.tests.files.filter(isUnrun) : [];
  const isAllowed = changeableTests(brief);
  const switchedOff = facts.tests.added.filter(
    ({ path, skip }) => skip === SKIP.always && !isAllowed(path),
  );
  const paths = [...new Set(pathsOf([...unrun, ...unrunTests, ...switchedOff]))];
  if (!paths.length) return;
  // A new test that is marked as skipped may only be a note of work to come.
  const weigh = unrun.length || unrunTests.length ? review : warning;
  yield weigh('gate-hollow', { why: 'not-run', paths, titles: unrunTests.map(({ name }) => name) });
}
