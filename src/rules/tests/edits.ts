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
  const compare = (partsOf: (each: TestCase) => string[]): NonNullable<BrokenTest['edits']> => {
    const old = partsOf(test);
    const current = successors.flatMap(partsOf);
    return {
      was: old.filter((part) => !current.includes(part)),
      now: current.filter((part) => !old.includes(part)),
    };
  };
  const assertions = compare(assertionsOf);
  const fits = [...assertions.was, ...assertions.now].every(
    ({ length }) => length <= LONGEST_ASSERTION,
  );
  // If no assertion changed, the expected value may be in a table or a variable.
  return assertions.was.length && fits ? assertions : compare(linesOf);
}

function assertionsOf({ assertionTexts }: TestCase): string[] {
  return assertionTexts.map((text) => text.trim().replace(/\s*\n\s*/g, ' '));
}

function linesOf({ text }: TestCase): string[] {
  return text.split('\n').flatMap((line) => line.trim() || []);
}
