// Runs the old tests on the new code and, for a proof, the new tests on the old code.
import { type PlannedRun, reasonOf, runIn } from '../../checks/run.ts';
import { withoutRetries } from '../../checks/select.ts';
import type { Trial } from '../../checks/trials.ts';
import { type CodeVersion, withFilesReplaced } from '../../checks/versions.ts';
import { identityOf } from '../../contract/test-results.ts';
import type { TestFacts } from '../../observe/tests/compare.ts';
import type { TestBench } from './bench.ts';
import {
  type CheckPart,
  isBuiltInSubset,
  newTestFiles,
  oldTestFiles,
  partFor,
  writtenFiles,
} from './crossing.ts';
import { newTestsAsked, oldTestsAsked, widenIfNeeded } from './widening.ts';

export async function planOldTests(
  bench: TestBench,
  tests: TestFacts,
  retired: string[],
): Promise<{ part: CheckPart; version: CodeVersion } | undefined> {
  const { request, work } = bench;
  const paths = tests.concerned.filter((path) => !retired.includes(path));
  const part = partFor(bench, paths, tests);
  if (!part) return undefined;
  const oldTests = await oldTestFiles(request.store, tests, retired);
  return { part, version: withFilesReplaced(work, oldTests) };
}

export async function tryOldTests(
  bench: TestBench,
  tests: TestFacts,
  retired: string[],
): Promise<Trial | undefined> {
  const plan = await planOldTests(bench, tests, retired);
  if (!plan) return undefined;
  return widenIfNeeded(bench, plan.part, oldTestsAsked(tests), async (part) => {
    const crossed = await bench.run(plan.version, part.check);
    const hasFailed = runIn(crossed)?.result === 'fail';
    // The planner shares this run with the census and with `settle`, which ask for no retries either.
    const control = hasFailed
      ? await bench.run(bench.baseline, withoutRetries(part.check))
      : undefined;
    return trialOf(bench, part, crossed, control);
  });
}

export async function tryNewTests(bench: TestBench, tests: TestFacts): Promise<Trial | undefined> {
  const { request, onWork, work, baseline } = bench;
  const narrowest = partFor(bench, writtenFiles(tests), tests);
  if (!narrowest) return undefined;
  const version = withFilesReplaced(baseline, await newTestFiles(request.store, tests));
  // Unless the proof can be told by its name, any failure counts, so a retry has to rule out a
  // flaky test.
  const isToldByName =
    onWork.results !== undefined &&
    !tests.changedSupport.length &&
    tests.files.every(({ change, current }) => !change.after || current.length > 0);

  return widenIfNeeded(bench, narrowest, newTestsAsked(tests), async (part) => {
    const crossed = await bench.run(
      version,
      isToldByName ? withoutRetries(part.check) : part.check,
    );
    // The first round cannot show that the test passes in a checkout, without the ignored files.
    let control: PlannedRun | undefined;
    if (runIn(crossed)?.result === 'fail') {
      // Nor can it show that the test passes without the tests that a built-in subset leaves out.
      control =
        request.fresh && !isBuiltInSubset(part)
          ? { kind: 'ran', run: onWork, gained: [] }
          : await bench.run(work, part.check);
    }
    const trial = trialOf(bench, part, crossed, control);
    // The old code ran with a package that the agent added, and that package may be the fix.
    if (crossed.kind === 'ran' && crossed.gained.length && crossed.run.result === 'pass') {
      return { ...trial, noAnswer: { why: 'drift', paths: crossed.gained } };
    }
    return trial;
  });
}

function trialOf(
  { onWork }: TestBench,
  { paths, isNarrowed }: CheckPart,
  crossedRun: PlannedRun,
  controlRun?: PlannedRun,
): Trial {
  const [crossed, control] = [runIn(crossedRun), runIn(controlRun)];
  const known = new Set(onWork.results?.failures.map(identityOf));
  const failures = control?.results?.failures ?? [];
  const failsOnlyThere =
    control?.result === 'fail' &&
    (!failures.length || failures.some((each) => !known.has(identityOf(each))));
  const unfit = [crossed, control].find((run) => run?.result === 'not-started');
  const failedThere = unfit ?? (failsOnlyThere ? control : undefined);
  const noAnswer =
    reasonOf(crossedRun) ??
    reasonOf(controlRun) ??
    (failedThere && { why: 'fails-there' as const, run: failedThere });
  return { onWork, paths, isNarrowed, crossed, control, noAnswer };
}
