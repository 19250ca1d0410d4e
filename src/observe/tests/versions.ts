// The old and the new version of a file of the tests, each read into its tests and supports.
import { supportsTests, testLanguageFor } from '../../ecosystems/index.ts';
import { isSample } from '../harm/leftovers.ts';
import { languageOf, readTestFile, type TestFile } from './cases.ts';
import { splitInline } from './inline.ts';
import type { ChangedText } from './texts.ts';

export interface TestVersions extends ChangedText {
  old: TestFile;
  current: TestFile;
  /** For Rust's inline tests: this file with just its old tests, and with just its new ones. */
  spliced?: { oldTests?: string; newTests?: string };
}

export function versionsOf(file: ChangedText): TestVersions {
  const { path, was = '', now = '' } = file;
  // A sample that looks like a test is only read by one, and `conftest.py` holds none.
  const isNeverRun = isSample(path) || (supportsTests(path) && !languageOf(path));
  const language = isNeverRun ? null : testLanguageFor(path);
  const read = (text: string): TestFile => readTestFile(path, text, language);
  return { ...file, old: read(was), current: read(now) };
}

/** Empty for a file whose inline tests are as they were. */
export function inlineVersionsOf(file: ChangedText): TestVersions | [] {
  const [old, current] = [splitInline(file.path, file.was), splitInline(file.path, file.now)];
  if (old.tests === current.tests) return [];
  const canSplice = old.isSeparable && current.isSeparable;
  const { before, after } = file.change;
  return {
    ...versionsOf({
      ...file,
      was: before ? old.tests : undefined,
      now: after ? current.tests : undefined,
    }),
    spliced: {
      oldTests: canSplice && after ? `${current.code}\n${old.tests}\n` : undefined,
      newTests: canSplice && before ? `${old.code}\n${current.tests}\n` : undefined,
    },
  };
}
