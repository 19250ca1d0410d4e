// Reads the changed tests. Which files those are is known only once the checks have run.
import type { CheckOutcome } from '../../checks/outcome.ts';
import { configuredChecks } from '../../checks/select.ts';
import { matcher } from '../../contract/fence.ts';
import type { TestResults } from '../../contract/test-results.ts';
import { hasInlineTests } from '../../ecosystems/index.ts';
import { pathsOf } from '../../git/changes.ts';
import { belongsToTests } from '../../observe/tests/belonging.ts';
import { observeTests, type TestFacts } from '../../observe/tests/compare.ts';
import { readChangedTexts } from '../../observe/tests/texts.ts';
import type { Details, GradedChange, GradingTerms, Work } from '../../rules/facts.ts';
import { unreportedIn } from '../own-changes.ts';

/** `more` has further results, by a check's name. */
type TestReader = (outcomes: CheckOutcome[], more?: Map<string, TestResults>) => Promise<TestFacts>;

/** A test from an earlier leg can still be the proof of a fix, so `require_proof` takes in all legs. */
export function changesToCompare({ changes }: Work, { brief }: GradingTerms): GradedChange[] {
  return brief.require_proof
    ? changes.filter(({ owner }) => owner === 'agent')
    : unreportedIn(changes);
}

/** Starts to read at once, so that git works while the checks do. */
export function testReaderFor(
  work: Work & Details,
  terms: GradingTerms,
  { runsChecks }: { runsChecks: boolean },
): TestReader {
  const { root, store } = work.comparison;
  const configured = configuredChecks(terms.config);
  const changes = changesToCompare(work, terms);
  const isListed = matcher(configured.flatMap(({ tests = [] }) => tests));
  const mayHoldTests = (path: string): boolean =>
    belongsToTests(path) || hasInlineTests(path) || isListed(path);
  const ofTests = runsChecks ? changes : changes.filter(({ path }) => mayHoldTests(path));
  // A run may show any file to be a test, and a test's edit may follow a renaming in any file.
  const needsAll = runsChecks || ofTests.some(({ before }) => before);
  const reading = readChangedTexts(store, needsAll ? changes : ofTests);
  // If a check throws, nobody awaits this promise, and its failure must not end the process.
  reading.catch(() => undefined);

  const globs = terms.brief.allow_test_changes;
  const allowed = Array.isArray(globs) ? pathsOf(changes).filter(matcher(globs)) : [];
  const movedFrom = new Set(work.stats.rewrites.map(({ from }) => from));
  return async (outcomes, more) => {
    const checks = configured.map(({ name, cwd, tests }) => {
      const run = outcomes.find((each) => each.run.name === name)?.run;
      const results = [run?.results, run?.firstTry?.results, more?.get(name)];
      return { cwd, tests, results: results.filter((each) => each !== undefined) };
    });
    return observeTests(root, await reading, { checks, movedFrom, allowed });
  };
}
