// A check's first run, and the tries that follow a failure.
import { identityOf } from '../contract/test-results.ts';
import { showsLoadError } from '../ecosystems/failures.ts';
import { refusedListing, withTestsListed } from './environment.ts';
import { hasResult } from './outcome.ts';
import { type CheckRun, hasTimeFor, type CheckPlace, runCheck, type RunControl } from './run.ts';
import type { NamedCheck } from './select.ts';

/** Runs a check once, with some more variables. */
export type Attempt = (env: NodeJS.ProcessEnv) => Promise<CheckRun>;

export interface RunHooks {
  /** An earlier run that stands in for the check's first. */
  find(check: NamedCheck): Promise<CheckRun | undefined>;
  /** Wraps each run that does take place. */
  watch(check: NamedCheck, attempt: Attempt): Promise<CheckRun>;
}

async function runFirst(
  place: CheckPlace,
  check: NamedCheck,
  control: RunControl,
): Promise<CheckRun> {
  const run = await runCheck(await withTestsListed(place, check), check, control);
  return run.result === 'fail' && refusedListing(run) ? runCheck(place, check, control) : run;
}

/** Runs one check after the other, as checks often share a build folder, a port or a database. */
export async function runAll(
  place: CheckPlace,
  checks: NamedCheck[],
  control: RunControl,
  hooks?: RunHooks,
): Promise<CheckRun[]> {
  const runs: CheckRun[] = [];
  const start = (run: typeof runCheck, check: NamedCheck): Promise<CheckRun> => {
    const attempt: Attempt = (env) =>
      run({ ...place, env: { ...place.env, ...env } }, check, control);
    return hooks ? hooks.watch(check, attempt) : attempt({});
  };
  for (const check of checks) {
    runs.push((await hooks?.find(check)) ?? (await start(runFirst, check)));
  }
  // Retries come last, so that they take no time from a check that has not run yet.
  for (const [at, check] of checks.entries()) {
    runs[at] = await retry(runs[at]!, () => start(runCheck, check), check, control);
  }
  return runs;
}

/**
 * A retry lacks the variables that ask for test names, so that those cannot be why a check stays
 * red.
 */
async function retry(
  firstTry: CheckRun,
  runAgain: () => Promise<CheckRun>,
  check: NamedCheck,
  control: RunControl,
): Promise<CheckRun> {
  let last = firstTry;
  for (let left = check.retries ?? 1; left > 0 && last.result === 'fail'; left--) {
    if (failsToCompile(last) || !hasTimeFor(firstTry, control)) break;
    const run = await runAgain();
    if (!hasResult(run)) break;
    last = { ...run, firstTry };
  }
  // For the same failures the first try is kept, as it may name more of the passing tests.
  return last.result === 'fail' && failingTestsOf(last) === failingTestsOf(firstTry)
    ? firstTry
    : last;
}

/** A compile error is the same on each try. A crash while a file loads may be flaky. */
function failsToCompile({ results, log }: CheckRun): boolean {
  const failures = results?.failures ?? [];
  const printed = [log, ...failures.flatMap(({ message }) => message)].join('\n');
  return failures.every(({ isLoadError }) => isLoadError) && showsLoadError(printed);
}

function failingTestsOf({ results }: CheckRun): string {
  return results?.failures.map(identityOf).sort().join('\n') ?? '';
}
