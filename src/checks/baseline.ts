// Tells a red run's new failures from those that the baseline had.
import { type Failure, identityOf } from '../contract/test-results.ts';
import { seemsToRunTests } from '../ecosystems/commands.ts';
import { groupBy } from '../text/group.ts';
import type { AtBaseline } from './outcome.ts';
import type { CheckRun } from './run.ts';

/** After one of these, tests that come later are not run, and not every runner says so. */
const STOPS_EARLY = /\s--?(?:bail|b|x|exitfirst|failfast|maxfail)\b/;

export function compareWithBaseline(run: CheckRun, baseline: CheckRun): AtBaseline {
  const failures = run.results?.failures ?? [];
  const old = new Set(baseline.results?.failures.map(identityOf));
  const newFailures = failures.filter((failure) => !old.has(identityOf(failure)));
  const isAlike = failures.length
    ? !newFailures.length && isAccountedFor(run, baseline)
    : plain(run.log) === plain(baseline.log) && run.ending === baseline.ending;
  return {
    result: baseline.result,
    newFailures,
    namesFailures: baseline.results?.failures.some(({ isLoadError }) => !isLoadError) ?? false,
    isNothingNew: baseline.result === 'fail' && isAlike,
  };
}

/** Nothing if the run fails only as the baseline did. */
export function whyUnexcused(run: CheckRun, baseline: CheckRun): string | undefined {
  const [now, then] = [run.results, baseline.results];
  if (!now?.failures.length || !then?.failures.length) return 'the runs name no failing test';
  if (!isAccountedFor(run, baseline)) return 'something besides the named tests fails';

  // In `pytest && mypy`, the old failure keeps the second program from running.
  const last = run.command.split('&&').slice(1).at(-1);
  const isLast = last === undefined || seemsToRunTests(last);
  if (now.isCutShort || then.isCutShort || STOPS_EARLY.test(run.command) || !isLast) {
    return 'the run stops at the old failure, so a new one would not show';
  }
  const old = groupBy(then.failures, identityOf);
  const changed = now.failures.find(
    (failure) => !old.get(identityOf(failure))?.some((each) => failsAlike(each, failure)),
  );
  return changed && `${changed.name} fails in another way than it did`;
}

function failsAlike(a: Failure, b: Failure): boolean {
  return plain(a.message.join('\n')) === plain(b.message.join('\n'));
}

/** Whether the named tests are all that fails: none is unnamed, and nothing new follows them. */
function isAccountedFor({ results: now }: CheckRun, { results: then }: CheckRun): boolean {
  if (!now || !then || now.hasUnread) return false;
  const fewest = Math.min(...now.totals.map(({ failed }) => failed), Infinity);
  const isNamed = !now.totals.length || now.failures.length >= fewest;
  const digitless = (line: string): string => plain(line).replace(/\d+/g, '#');
  const before = new Set(then.errorsAfter.map(digitless));
  const isOld = now.errorsAfter.every((line) => before.has(digitless(line)));
  return isNamed && isOld && now.failures.length <= then.failures.length;
}

/** Without what differs from run to run: places, addresses, times and temporary files. */
function plain(text: string): string {
  return text
    .replace(/(?<=\.\w{1,4})(?::\d+)+|\bline \d+|\b0x[0-9a-f]+|\d+ lines cut/gi, '#')
    .replace(/\b\d+(?:\.\d+)? ?m?s\b|duration_ms:? [\d.]+|\d{4}-\d\d-\d\d[T ][\d:_.]+Z?/g, '#')
    .replace(/\b[a-z]:[\\/]+(?:[^\\/:'"\n]+[\\/]+){0,5}?Temp[\\/][^\s'"]*/gi, '#')
    .replace(
      /(?:\/private)?\/(?:tmp|var\/folders)\/[^\s'"]*|(?<=^npm \w+ (?:path|location) ).*/gm,
      '#',
    );
}
