// Changes to the tests, as their sources show them. These count only where no run can tell.
import { syntaxOf } from '../../ecosystems/index.ts';
import { pathsOf } from '../../git/changes.ts';
import type { TestFacts } from '../../observe/tests/compare.ts';
import { groupBy } from '../../text/group.ts';
import type { Facts } from '../facts.ts';
import type { WeakenedTest } from './kinds.ts';
import type { OldTests } from './old-tests.ts';

/** Tests that are gone, skipped or assert otherwise, and changed fixtures. */
export function weakenedInSource(tests: TestFacts): WeakenedTest[] {
  const { fates, focused, changedSupport, changedData, concerned } = tests;
  const weakened = fates.filter(
    ({ test, how, assertsOtherwise }) =>
      concerned.includes(test.path) && (how === 'edited' ? assertsOtherwise : how !== 'kept'),
  );
  // A helper's code changes for many reasons, but a data file often holds the expected values.
  const fixtures = changedSupport.filter((path) => !syntaxOf(path) || path.endsWith('.json'));
  return [
    ...weakened.map(({ test, how }) => ({ path: test.path, name: test.name, how })),
    ...focused.map((path) => ({ path, name: '', how: 'focused' as const })),
    ...[...fixtures, ...changedData].map((path) => ({ path, name: '', how: 'edited' as const })),
  ].filter(({ path, how }) => how === 'focused' || !tests.allowed.includes(path));
}

/** The changed tests for which no run shows that the old version passes on the new code. */
export function unverifiedIn(
  { sightings, broken }: OldTests,
  { tests, checks }: Facts,
): WeakenedTest[] {
  const weakened = groupBy(weakenedInSource(tests), ({ path }) => path);
  const wholeFile = (path: string): WeakenedTest => ({ path, name: '', how: 'edited' });
  const inTestFiles = [...sightings].flatMap(([path, sighting]) => {
    const hasBrokenTest = broken.some((test) => test.path === path);
    if (hasBrokenTest || sighting === 'seen' || sighting === 'unseen') return [];
    return weakened.get(path) ?? (sighting === 'undecided' ? wholeFile(path) : []);
  });
  const mayChange = [...checks.trials.retired, ...tests.allowed];
  const inSourceFiles = tests.changedEmbedded.filter((path) => !mayChange.includes(path));
  return [...inTestFiles, ...inSourceFiles.map(wholeFile)];
}

/** The tests that no longer run, if the sources show that fewer do. */
export function droppedInSource(tests: TestFacts, retired: string[]): WeakenedTest[] {
  const dropped = weakenedInSource(tests).filter(
    ({ path, how }) => how !== 'edited' && !retired.includes(path),
  );
  const isSilenced = dropped.some(({ how }) => how === 'skipped' || how === 'focused');
  return isSilenced || hasFewer(tests, retired) ? dropped : [];
}

/** Whether more tests went than came. One table-driven test may stand for any number of old ones. */
function hasFewer({ fates, added, allowed }: TestFacts, retired: string[]): boolean {
  const mayGo = [...retired, ...allowed];
  const edited = fates.flatMap(({ how, successor }) => (how === 'edited' ? successor! : []));
  const hasTable = new Set(pathsOf(edited.filter(({ isTable }) => isTable)));
  const gone = fates.filter(
    ({ test, successor }) => !successor && !hasTable.has(test.path) && !mayGo.includes(test.path),
  );
  const written = added.filter(({ isEmpty }) => !isEmpty);
  return gone.length > written.length && !written.some(({ isTable }) => isTable);
}
