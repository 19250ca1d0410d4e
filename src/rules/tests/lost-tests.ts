// The tests that a check ran before and no longer runs, unless something excuses that.
import {
  countedIn,
  type Difference,
  differenceOf,
  numberRun,
  testsThatRan,
  without,
} from '../../checks/test-ids.ts';
import type { Census } from '../../checks/trials.ts';
import type { TestOutcome } from '../../contract/test-results.ts';
import { SKIP } from '../../observe/tests/cases.ts';
import type { TestFacts } from '../../observe/tests/compare.ts';
import type { Fate } from '../../observe/tests/fates.ts';
import { testFinder, testsAmong } from '../../observe/tests/presence.ts';
import { isSameFile } from '../../text/test-names.ts';
import type { Facts } from '../facts.ts';
import { droppedInSource, weakenedInSource } from './in-source.ts';
import type { LostTests, WeakenedTest } from './kinds.ts';
import { skippedIn } from './skips.ts';

export function lostIn(census: Census, facts: Facts): LostTests | undefined {
  const { before, now } = census;
  if (!before) return undefined;
  if (!now) return { tests: [], before: numberRun(before.totals[0]!) };
  const difference = differenceOf(before, now);
  const tests = difference.isByIds
    ? lostByIds(difference, census, facts)
    : lostByTotals(difference, facts);
  return tests && { tests, before: numberRun(difference.before), now: numberRun(difference.now) };
}

function lostByIds(
  difference: Difference,
  census: Census,
  facts: Facts,
): WeakenedTest[] | undefined {
  const { tests, checks } = facts;
  const gone = unaccountedFor(difference.gone, census, facts);
  if (!gone.length) return undefined;

  const notSkipped = new Set(without(gone, skippedIn(census.now)));
  const findAdded = testFinder(tests.added);
  const came = difference.came.filter((id) => !findAdded(id).some(({ isEmpty }) => isEmpty));
  // If a test does not run even with the old test files put back, no edit of those files removed it.
  // A newly written test cannot make up for such a test. Only an old test under a new id can.
  const trial = checks.trials.oldTests.find(({ onWork }) => onWork === census.onWork);
  const untried = without(gone, testsThatRan(countedIn(trial?.crossed)));
  const renamed = came.filter((id) => !findAdded(id).length);

  const isExcused =
    notSkipped.size === gone.length &&
    !skipsOldTest(difference, tests) &&
    came.length >= gone.length &&
    renamed.length >= untried.length;
  if (isExcused) return undefined;
  const fates = new Map(tests.fates.map((fate) => [fate.test, fate]));
  const findOld = testFinder([...fates.keys()]);
  const named = gone.map((id) => {
    const olds = findOld(id);
    const old = olds.find(({ path }) => !tests.allowed.includes(path)) ?? olds[0];
    return describe(id, !notSkipped.has(id), old && fates.get(old));
  });
  // An edited test may only have a new id, so it is named only if there is no other.
  const surelyLost = named.filter(({ how }) => how !== 'edited');
  return surelyLost.length ? surelyLost : named;
}

/** Leaves out each test that went with its code, that the brief lets go, or that another check runs. */
function unaccountedFor(
  gone: TestOutcome[],
  { onWork }: Census,
  { tests, checks }: Facts,
): TestOutcome[] {
  const mayGo = [...checks.trials.retired, ...tests.allowed];
  const ranElsewhere = testsAmong(
    checks.outcomes.flatMap(({ run }) =>
      run !== onWork && run.results ? testsThatRan(countedIn(run)) : [],
    ),
    tests.fates.flatMap(({ test, successor }) =>
      successor && successor.path !== test.path ? successor : [],
    ),
  );
  const accounted = tests.fates.filter(
    ({ test, successor }) =>
      mayGo.includes(test.path) || (successor !== undefined && ranElsewhere.has(successor)),
  );
  const findAccounted = testFinder(accounted.map(({ test }) => test));
  const isInFileThatMayGo = ({ file, name }: TestOutcome): boolean =>
    mayGo.some((path) => isSameFile(file ?? name.split(' - ')[0]!, path));
  // Some runners print no file. An excused test must not excuse another with the same title.
  const findRemoved = testFinder(
    tests.fates
      .filter(
        (fate) => (fate.how === 'deleted' || fate.how === 'skipped') && !accounted.includes(fate),
      )
      .map(({ test }) => test),
  );
  return gone.filter(
    (id) => !isInFileThatMayGo(id) && (!findAccounted(id).length || findRemoved(id).length > 0),
  );
}

function describe(id: TestOutcome, isSkipped: boolean, fate?: Fate): WeakenedTest {
  if (fate && fate.how !== 'kept') {
    return { path: fate.test.path, name: fate.test.name, how: fate.how };
  }
  const path = fate?.test.path ?? id.file ?? '';
  return { path, name: id.name.replace(`${path}::`, ''), how: isSkipped ? 'skipped' : 'unrun' };
}

/** Whether more tests are newly skipped than the skip marks on new or allowed tests explain. */
function skipsOldTest({ before, now }: Difference, { added, fates, allowed }: TestFacts): boolean {
  const allowedSkips = fates.filter(
    ({ test, how }) => how === 'skipped' && allowed.includes(test.path),
  );
  const marked = [
    ...added.filter(({ skip }) => skip !== SKIP.never),
    ...allowedSkips.map(({ test }) => test),
  ];
  return now.skipped - before.skipped > marked.length && !marked.some(({ isTable }) => isTable);
}

function lostByTotals(
  difference: Difference,
  { tests, checks }: Facts,
): WeakenedTest[] | undefined {
  const { before, now, goneFiles } = difference;
  const isChanged = (file: string): boolean =>
    tests.files.some(({ path, state }) => state === 'changed' && isSameFile(file, path));
  const moved = tests.files.filter(({ change, state }) => state === 'followed' && !change.after);
  const unrun = goneFiles.filter(
    (file) => !isChanged(file) && !moved.some(({ path }) => isSameFile(file, path)),
  );
  // An empty test replaces nothing.
  const hasGone = tests.fates.some(({ successor }) => !successor);
  const empty = hasGone ? tests.added.filter(({ isEmpty }) => isEmpty).length : 0;
  const allowedToGo = tests.fates.filter(
    ({ test, successor, how }) =>
      tests.allowed.includes(test.path) && (!successor || how === 'skipped'),
  );
  // This check may never have run the allowed tests, so they excuse nothing if another test went too.
  const excused = droppedInSource(tests, checks.trials.retired).length ? 0 : allowedToGo.length;
  const isFewer = numberRun(now) - empty < numberRun(before) - excused;
  if (!isFewer && !unrun.length && !skipsOldTest(difference, tests)) return undefined;
  return [
    ...weakenedInSource(tests).filter(
      ({ path, how }) => how !== 'edited' && !checks.trials.retired.includes(path),
    ),
    ...unrun.map((path) => ({ path, name: '', how: 'unrun' as const })),
  ];
}
