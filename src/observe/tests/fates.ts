// What became of each test that there was, as far as the sources show.
import { groupBy } from '../../text/group.ts';
import { similarity } from '../../text/similar.ts';
import { SKIP, type TestCase } from './cases.ts';
import { isSame, type Likeness } from './unchanged.ts';

export interface Fate {
  test: TestCase;
  /** `replaced`: it is gone, and a new test may stand in its place. */
  how: 'kept' | 'edited' | 'skipped' | 'replaced' | 'deleted';
  successor?: TestCase;
  /** It no longer has every assertion that it had, or may no longer reach them. */
  assertsOtherwise?: boolean;
}

/**
 * A new test whose name or code is this similar to a vanished one's is taken for that test, edited.
 * It is over a half, as unrelated tests share much of their boilerplate.
 */
const LEAST_SIMILARITY = 0.6;
const MOST_COMPARISONS = 20_000;

/** These can keep an assertion from being reached, or from failing. */
const ESCAPES = /^(?:return|try|if|catch|except|suppress|rescue)$/;

export function fatesOf(
  before: TestCase[],
  after: TestCase[],
  like: Likeness,
): { fates: Fate[]; added: TestCase[] } {
  const successors = new Map<TestCase, TestCase>();
  const unmatched = new Set(after);
  const waiting = (): TestCase[] => before.filter((old) => !successors.has(old));
  const pair = (old: TestCase, next: TestCase | undefined): void => {
    if (!next) return;
    unmatched.delete(next);
    successors.set(old, next);
  };

  // Tests are paired by the fields that they share, from the surest match to the least sure.
  const sharedFields = [
    ['path', 'scope', 'name', 'body'],
    ['name', 'body'],
    ['path', 'scope', 'name'],
    ['path', 'body'],
    ['name'],
    ['body'],
  ] as const;
  for (const keys of sharedFields) {
    const keyOf = (test: TestCase): string => keys.map((key) => test[key]).join('\0');
    const byKey = groupBy(unmatched, keyOf);
    for (const old of waiting()) pair(old, byKey.get(keyOf(old))?.shift());
  }
  const vanished = waiting();
  for (const old of vanished) {
    const candidates = [...unmatched]
      .filter(({ isEmpty }) => !isEmpty)
      .slice(0, MOST_COMPARISONS / vanished.length);
    pair(
      old,
      candidates.find((next) => isAlike(old, next)),
    );
  }

  const added = [...unmatched];
  const hasReplacement = added.some(({ isEmpty, skip }) => !isEmpty && skip !== SKIP.always);
  const fates = before.map((test): Fate => {
    const successor = successors.get(test);
    if (successor) return { test, successor, ...compare(test, successor, like) };
    return { test, how: hasReplacement ? 'replaced' : 'deleted' };
  });
  return { fates: fates.filter(({ test }) => test.skip !== SKIP.always), added };
}

/** All short tests look somewhat alike, so in another file a test has to keep its name. */
function isAlike(old: TestCase, next: TestCase): boolean {
  const isInSameFile = old.path === next.path;
  const bare = ({ name }: TestCase): string => name.replace(/^(?:test_?|should )/i, '');
  const hasSimilarName = similarity(bare(old), bare(next)) >= LEAST_SIMILARITY;
  return (
    hasSimilarName ||
    (isInSameFile && similarity(old.body.join(''), next.body.join('')) >= LEAST_SIMILARITY)
  );
}

function compare(
  old: TestCase,
  next: TestCase,
  like: Likeness,
): Pick<Fate, 'how' | 'assertsOtherwise'> {
  if (next.skip > old.skip) return { how: 'skipped' };
  if (isSame(old.body, next.body, like)) return { how: 'kept' };
  const escapesIn = ({ body }: TestCase): number =>
    body.filter((token) => ESCAPES.test(token)).length;
  const isKept = (assertion: string[]): boolean =>
    next.assertions.some((each) => isSame(assertion, each, like));
  // A table holds what its test expects.
  const hasOtherRows = old.isTable && !isSubsequence(old.body, next.body);
  const assertsOtherwise =
    !old.assertions.every(isKept) || escapesIn(next) > escapesIn(old) || hasOtherRows;
  return { how: 'edited', assertsOtherwise };
}

export function isSubsequence(part: string[], whole: string[]): boolean {
  let matched = 0;
  for (const token of whole) if (token === part[matched]) matched++;
  return matched === part.length;
}
