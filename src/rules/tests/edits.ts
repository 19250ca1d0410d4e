// What a changed test asserted before, and what it asserts now.
import type { TestCase } from '../../observe/tests/cases.ts';
import type { TestFacts } from '../../observe/tests/compare.ts';
import type { Fate } from '../../observe/tests/fates.ts';
import type { BrokenTest } from './kinds.ts';

/** A longer assertion is shown by its changed lines, as the change would be cut off. */
const LONGEST_ASSERTION = 150;

export function editsOf({ test, how, successor }: Fate, { added }: TestFacts): BrokenTest['edits'] {
  if (how === 'kept' || how === 'skipped') return undefined;
  const successors = successor ? [successor] : added.filter(({ path }) => path === test.path);
  const between = (partsOf: (each: TestCase) => string[]): NonNullable<BrokenTest['edits']> => {
    const [old, current] = [partsOf(test), successors.flatMap(partsOf)];
    return {
      was: old.filter((part) => !current.includes(part)),
      now: current.filter((part) => !old.includes(part)),
    };
  };
  const assertions = between(({ assertionTexts }) =>
    assertionTexts.map((text) => text.trim().replace(/\s*\n\s*/g, ' ')),
  );
  const fits = [...assertions.was, ...assertions.now].every(
    ({ length }) => length <= LONGEST_ASSERTION,
  );
  // The expected value may be in a table or a variable.
  return assertions.was.length && fits
    ? assertions
    : between(({ text }) =>
        text
          .split('\n')
          .map((line) => line.trim())
          .filter(Boolean),
      );
}
