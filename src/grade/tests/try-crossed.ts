// Runs the old tests on the new code and, for a proof, the new tests on the old code.
import { posix } from 'node:path';
import { type CheckRun, reasonOf, type Run, runIn } from '../../checks/run.ts';
import { testsThatRan } from '../../checks/test-ids.ts';
import type { Trial } from '../../checks/trials.ts';
import { swapping, type Version } from '../../checks/versions.ts';
import { identityOf } from '../../contract/test-results.ts';
import { isLoadFailure, showsLoadError } from '../../ecosystems/failures.ts';
import { pathsOf } from '../../git/changes.ts';
import type { TestFacts, TestSideFile } from '../../observe/tests/compare.ts';
import { testsAmong } from '../../observe/tests/presence.ts';
import type { TestBench } from './bench.ts';
import { type CheckPart, isBuiltIn, newTestFiles, oldTestFiles, partFor } from './crossing.ts';
import { newTestsAsked, oldTestsAsked, widening } from './widening.ts';

/** A compiler stops after some errors, so one run may not show every file that cannot load. */
const MOST_ROUNDS = 3;

/** The deleted files whose tests went with the code that they tested. */
export async function findRetired(benches: TestBench[], tests: TestFacts): Promise<string[]> {
  const orphans = tests.orphans.filter((path) => !tests.allowed.includes(path));
  const whole = tests.files.filter(({ path, spliced }) => !spliced && orphans.includes(path));
  // A test inside a deleted source file has no code left to run on.
  const retired = orphans.filter((path) => !pathsOf(whole).includes(path));
  for (const bench of benches) {
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const open = whole.filter(({ path }) => !retired.includes(path));
      const plan = open.length ? await planOldTests(bench, tests, retired) : undefined;
      const crossed = plan && runIn(await bench.run(plan.version, plan.part.check));
      const found = open.filter((file) => crossed && cannotLoad(file, crossed));
      if (!found.length) break;
      retired.push(...pathsOf(found));
    }
  }
  return retired;
}

function cannotLoad({ path, old }: TestSideFile, { result, results, log }: CheckRun): boolean {
  const failures = results?.failures ?? [];
  const unloaded = failures.filter(isLoadFailure);
  const told = unloaded.flatMap(({ name, file = '', message }) => [name, file, ...message]);
  const hasLoadError = unloaded.length > 0 || showsLoadError(log);
  const isNamed = [...told, log].some((text) => text.includes(posix.basename(path)));
  // A test that loads its module as it runs may stand beside others that still work.
  const reached = [
    ...testsThatRan(results).filter((each) => each.result === 'passed'),
    ...failures.filter((each) => !unloaded.includes(each)),
  ];
  const hasRun = testsAmong(reached, old).size > 0;
  return result === 'fail' && hasLoadError && isNamed && !hasRun;
}

async function planOldTests(
  bench: TestBench,
  tests: TestFacts,
  retired: string[],
): Promise<{ part: CheckPart; version: Version } | undefined> {
  const { request, work } = bench;
  const paths = tests.concerned.filter((path) => !retired.includes(path));
  const part = partFor(bench, paths, tests);
  return (
    part && { part, version: swapping(work, await oldTestFiles(request.store, tests, retired)) }
  );
}

export async function tryOldTests(
  bench: TestBench,
  tests: TestFacts,
  retired: string[],
): Promise<Trial | undefined> {
  const plan = await planOldTests(bench, tests, retired);
  if (!plan) return undefined;
  return widening(bench, plan.part, oldTestsAsked(tests), async (part) => {
    const crossed = await bench.run(plan.version, part.check);
    const hasFailed = runIn(crossed)?.result === 'fail';
    const control = hasFailed ? await bench.run(bench.baseline, onceOnly(part)) : undefined;
    return trialOf(bench, part, crossed, control);
  });
}

export async function tryNewTests(bench: TestBench, tests: TestFacts): Promise<Trial | undefined> {
  const { request, onWork, work, baseline } = bench;
  const narrowest = partFor(bench, writtenFiles(tests), tests);
  if (!narrowest) return undefined;
  const version = swapping(baseline, await newTestFiles(request.store, tests));
  // Where any failure would pass for the proof, a retry has to rule out a flaky old test.
  const isToldByName =
    onWork.results !== undefined &&
    !tests.changedSupport.length &&
    tests.files.every(({ change, current }) => !change.after || current.length > 0);

  return widening(bench, narrowest, newTestsAsked(tests), async (part) => {
    const crossed = await bench.run(version, isToldByName ? onceOnly(part) : part.check);
    // The first round cannot show that the test passes in a checkout, without the ignored files.
    let control: Run | undefined;
    if (runIn(crossed)?.result === 'fail') {
      // A test may also fail only for want of those that a built-in subset leaves out.
      control =
        request.fresh && !isBuiltIn(part)
          ? { kind: 'ran', run: onWork, gained: [] }
          : await bench.run(work, part.check);
    }
    const trial = trialOf(bench, part, crossed, control);
    // The fix may be that very package.
    if (crossed.kind === 'ran' && crossed.gained.length && crossed.run.result === 'pass') {
      return { ...trial, noAnswer: { why: 'drift', paths: crossed.gained } };
    }
    return trial;
  });
}

export function writtenFiles({ files }: TestFacts): string[] {
  return pathsOf(files.filter(({ change }) => change.after));
}

/** The baseline's run is shared with the census and with a red check's, which try nothing twice. */
export function onceOnly({ check }: Pick<CheckPart, 'check'>): CheckPart['check'] {
  return { ...check, retries: 0 };
}

function trialOf(
  { onWork }: TestBench,
  { paths, isNarrowed }: CheckPart,
  crossedRun: Run,
  controlRun?: Run,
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
