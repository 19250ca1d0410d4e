// Makes the files that a run names read the same in any checkout, and as git spells them.
import type { TestResults } from '../contract/test-results.ts';
import { printedFolderPattern, withSlashes } from '../system/printed-paths.ts';

/** Returns a function that takes a tree's folder off each path in a text. */
export function rootRemover(root: string, platform = process.platform): (text: string) => string {
  const spellings = printedFolderPattern(root, platform);
  return (text) => text.replace(spellings, '');
}

/** Results whose files can be compared with git's paths. Most runners print `\` on Windows. */
export function withSlashedFiles(results: TestResults, platform = process.platform): TestResults {
  const slashed = (file: string): string => withSlashes(file, platform);
  // A file that could not be loaded is its own test's name.
  const ofTest = <Test extends { name: string; file?: string }>(test: Test): Test => {
    const { name, file } = test;
    return file
      ? { ...test, file: slashed(file), name: name === file ? slashed(name) : name }
      : test;
  };
  return {
    ...results,
    failures: results.failures.map(ofTest),
    runners: results.runners.map((runner) => ({
      ...runner,
      tests: runner.tests?.map(ofTest),
      files: runner.files && [...new Set(runner.files.map(slashed))],
    })),
  };
}
