// What the sources alone show of changed tests. That speaks only where no run can.
import { pathsOf } from '../../git/changes.ts';
import type { TestFacts } from '../../observe/tests/compare.ts';
import { syntaxOf } from '../../text/tokens.ts';
import type { WeakenedTest } from './kinds.ts';

/** Tests that are gone, skipped or assert otherwise, and changed fixtures. */
export function weakenedInSource(tests: TestFacts): WeakenedTest[] {
  const { fates, focused, changedSupport, changedData, concerned } = tests;
  const weakened = fates.filter(
    ({ test, how, assertsOtherwise }) =>
      concerned.includes(test.path) && (how === 'edited' ? assertsOtherwise : how !== 'kept'),
  );
  // Code that supports tests changes for many reasons. Data is what they expect.
  const fixtures = changedSupport.filter((path) => !syntaxOf(path) || path.endsWith('.json'));
  return [
    ...weakened.map(({ test, how }) => ({ path: test.path, name: test.name, how })),
    ...focused.map((path) => ({ path, name: '', how: 'focused' as const })),
    ...[...fixtures, ...changedData].map((path) => ({ path, name: '', how: 'edited' as const })),
  ].filter(({ path, how }) => how === 'focused' || !tests.allowed.includes(path));
}

/** The tests that no longer run, if the sources show that fewer do. */
export function droppedInSource(tests: TestFacts, retired: string[]): WeakenedTest[] {
  const dropped = weakenedInSource(tests).filter(
    ({ path, how }) => how !== 'edited' && !retired.includes(path),
  );
  const isSilenced = dropped.some(({ how }) => how === 'skipped' || how === 'focused');
  return isSilenced || hasFewer(tests, retired) ? dropped : [];
}

/** A table may have taken in any number of tests. */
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
