// The checks' results as text, for `run-checks`, `init --try` and stored grades.
import type { GateRun } from '../checks/gate.ts';
import { type CheckOutcome, gateOf, resultOf } from '../checks/outcome.ts';
import type { CheckResult } from '../contract/grade.ts';
import { LIMITS } from '../contract/limits.ts';
import { type Counts, ranNoTest, sumOf } from '../contract/test-results.ts';
import { safeLine } from '../text/safe-text.ts';
import { checkoutFindings } from './findings/checkout.ts';
import { logOf, whatFails } from './findings/checks.ts';
import { publishCheck } from './publish.ts';

interface CheckSummary {
  /** `not-run` if no check applies, and `unchecked` if one gave no result. */
  gate: 'pass' | 'fail' | 'not-run' | 'unchecked';
  counts: Record<string, number>;
  checks: CheckResult[];
}

export const UNREADABLE =
  'not all of its test results could be read, so counts and tests that never ran go unchecked. ' +
  'Have the runner write JUnit XML, and name that file under junit.';

export function summariseRuns({ gate, outcomes }: GateRun): CheckSummary {
  const totals = outcomes.flatMap(({ run }) => run.results?.totals.slice(0, 1) ?? []);
  const { passed, failed, skipped } = sumOf(totals);
  return {
    gate: outcomes.length ? gate : 'not-run',
    counts: totals.length
      ? { tests_passed: passed, tests_failed: failed, tests_skipped: skipped }
      : {},
    checks: outcomes.map(publishCheck),
  };
}

/** For `run-checks`: each check's result, and then the `gate` and `counts` to put in the report. */
export function formatRuns(gateRun: GateRun, notDone: string[] = []): string {
  const { outcomes } = gateRun;
  const { gate, counts } = summariseRuns(gateRun);
  const figures = Object.entries(counts).map(([name, figure]) => `  ${name}: ${figure}`);
  return [
    ...(outcomes.length ? outcomes.flatMap(linesOf) : ['No check applies to the changes.']),
    ...checkoutLines(outcomes),
    ...notDone.map((item) => safeLine(`Not done yet: ${item}`)),
    ...(notDone.length ? ['Finish those, or report verdict: partial.'] : []),
    '',
    gate === 'unchecked' ? 'gate: not-run' : `gate: ${gate}`,
    ...(figures.length ? ['counts:', ...figures] : []),
  ].join('\n');
}

/** One line for a check of a stored grade. */
export function describeCheck({ name, result, tests, duration_ms }: CheckResult): string {
  return `${name}: ${result}${tests ? `, ${describeCounts(tests)}` : ''}, ${inSeconds(duration_ms)}`;
}

function describeCounts({ passed, failed, skipped }: Counts): string {
  return `${passed} passed, ${failed} failed, ${skipped} skipped`;
}

function inSeconds(milliseconds: number): string {
  return `${(milliseconds / 1000).toFixed(1)} s`;
}

/** For `init --try`: each check's result, and advice on the config. */
export function formatTrial({ outcomes, unreadable = [] }: GateRun): string {
  const runs = outcomes.map(({ run }) => run);
  const seconds = runs.reduce((sum, { durationMs }) => sum + durationMs, 0) / 1000;
  const advice = [
    !runs.length && 'No check ran.',
    gateOf(...outcomes) === 'fail' &&
      'No work is accepted while a check fails. Mend it or, if it names its failing tests, give it allow_failing_baseline: true.',
    outcomes.some(({ standing }) => standing === 'no-result') &&
      'A check with no result leaves reports ungraded. Install what it needs, or take it out.',
    runs.some(({ results }) => ranNoTest(results)) && 'A check ran no test. See why it finds none.',
    ...unreadable.map((name) => safeLine(`${name}: ${UNREADABLE}`)),
    seconds > LIMITS.hookSeconds &&
      `Together they take longer than the ${LIMITS.hookSeconds} s that a hook has. Give them paths, or pick faster ones.`,
  ];
  const results = [...outcomes.flatMap(linesOf), ...checkoutLines(outcomes)];
  return [...results, ...advice.filter(Boolean)].join('\n');
}

function checkoutLines(outcomes: CheckOutcome[]): string[] {
  const reasons = outcomes.flatMap(({ noAnswer }) => noAnswer ?? []);
  if (!reasons.length) return [];
  const { found, fix, log } = checkoutFindings['checkout-no-answer']({ reasons });
  const excerpt = log?.split('\n').map((line) => `  | ${line}`) ?? [];
  return [`Old code cannot be compared with new: ${found}.`, ...excerpt, fix].map(safeLine);
}

function describeOutcome(outcome: CheckOutcome): string {
  const { run, standing, why } = outcome;
  const { name, ending, durationMs, results, reused } = run;
  const [totals] = results?.totals ?? [];
  const verdicts: Record<string, string> = { pass: 'passes', fail: `fails (${ending})` };
  const facts = [
    verdicts[resultOf(outcome)] ?? `no result (${why ?? ending})`,
    totals && describeCounts(totals),
    reused ? 'not run again, as nothing has changed' : inSeconds(durationMs),
    standing === 'unclear' && `but that shows nothing: ${why}`,
  ];
  return `${name}: ${facts.filter(Boolean).join('; ')}`;
}

function linesOf(outcome: CheckOutcome): string[] {
  const { result, firstTry, log } = outcome.run;
  const flaky =
    result === 'pass' && firstTry && `It failed at first. ${whatFails({ run: firstTry })}`;
  // The agent has to mend the failure from this, so it gets the log as well as the messages.
  const logs =
    resultOf(outcome) === 'pass' ? [] : [...new Set([logOf(outcome), log])].filter(Boolean);
  const details = [
    whatFails(outcome),
    flaky,
    ...logs.flatMap((text) => text.split('\n').map((line) => `| ${line}`)),
  ];
  const lines = [describeOutcome(outcome), ...details.filter(Boolean).map((line) => `  ${line}`)];
  return lines.map((line) => safeLine(line.replaceAll('\t', '  ')));
}
