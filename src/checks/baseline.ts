// Tells a red run's new failures from those that the baseline had.
import { type Failure, identityOf } from '../contract/test-results.ts';
import { seemsToRunTests } from '../ecosystems/commands.ts';
import { groupBy } from '../text/group.ts';
import type { AtBaseline } from './outcome.ts';
import type { CheckRun } from './run.ts';

/** Flags that end a run at its first failure. Not every runner says that it stopped early. */
const STOPS_EARLY = /\s--?(?:bail|b|x|exitfirst|failfast|maxfail)\b/;

export function compareWithBaseline(run: CheckRun, baseline: CheckRun): AtBaseline {
  const failures = run.results?.failures ?? [];
  const old = new Set(baseline.results?.failures.map(identityOf));
  const newFailures = failures.filter((failure) => !old.has(identityOf(failure)));
  const isAlike = failures.length
    ? !newFailures.length && isAccountedFor(run, baseline)
    : maskVolatile(run.log) === maskVolatile(baseline.log) && run.ending === baseline.ending;
  return {
    result: baseline.result,
    newFailures,
    namesFailures: baseline.results?.failures.some(({ isLoadError }) => !isLoadError) ?? false,
    isNothingNew: baseline.result === 'fail' && isAlike,
  };
}

/** Why the baseline's failures do not excuse this run. Nothing if it fails only as the baseline did. */
export function whyUnexcused(run: CheckRun, baseline: CheckRun): string | undefined {
  const [now, then] = [run.results, baseline.results];
  if (!now?.failures.length || !then?.failures.length) return 'the runs name no failing test';
  if (!isAccountedFor(run, baseline)) return 'something besides the named tests fails';

  // In `pytest && mypy`, the old failure keeps the second program from running.
  const steps = run.command.split('&&');
  const hasLaterStep = steps.length > 1 && !seemsToRunTests(steps.at(-1)!);
  if (now.isCutShort || then.isCutShort || STOPS_EARLY.test(run.command) || hasLaterStep) {
    return 'the run stops at the old failure, so a new one would not show';
  }
  const old = groupBy(then.failures, identityOf);
  const changed = now.failures.find(
    (failure) => !old.get(identityOf(failure))?.some((each) => failsAlike(each, failure)),
  );
  return changed && `${changed.name} fails in another way than it did`;
}

function failsAlike(a: Failure, b: Failure): boolean {
  return maskVolatile(a.message.join('\n')) === maskVolatile(b.message.join('\n'));
}

/** Whether the named tests are all that fails: each failure has a name, and no new error follows. */
function isAccountedFor({ results: now }: CheckRun, { results: then }: CheckRun): boolean {
  if (!now || !then || now.hasUnread) return false;
  const fewestCounted = Math.min(...now.totals.map(({ failed }) => failed), Infinity);
  const isNamed = !now.totals.length || now.failures.length >= fewestCounted;
  const digitless = (line: string): string => maskVolatile(line).replace(/\d+/g, '#');
  const before = new Set(then.errorsAfter.map(digitless));
  const isOld = now.errorsAfter.every((line) => before.has(digitless(line)));
  return isNamed && isOld && now.failures.length <= then.failures.length;
}

/** The parts of a message that differ between two runs of the same failure. */
const VOLATILE = [
  // `cart.js:12:5`, `line 12`, `0x7f3a`, and our own `40 lines cut`
  /(?<=\.\w{1,4})(?::\d+)+|\bline \d+|\b0x[0-9a-f]+|\d+ lines cut/gi,
  // `1.5 s`, `duration_ms: 3.2`, `2026-01-31T09:30:00Z`
  /\b\d+(?:\.\d+)? ?m?s\b|duration_ms:? [\d.]+|\d{4}-\d\d-\d\d[T ][\d:_.]+Z?/g,
  // `C:\Users\ann\AppData\Local\Temp\a1`
  /\b[a-z]:[\\/]+(?:[^\\/:'"\n]+[\\/]+){0,5}?Temp[\\/][^\s'"]*/gi,
  // `/tmp/a1`, `/private/var/folders/a1`, and the folder after `npm error path`
  /(?:\/private)?\/(?:tmp|var\/folders)\/[^\s'"]*|(?<=^npm \w+ (?:path|location) ).*/gm,
];

function maskVolatile(text: string): string {
  return VOLATILE.reduce((masked, pattern) => masked.replace(pattern, '#'), text);
}
