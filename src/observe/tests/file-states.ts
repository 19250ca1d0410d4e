// How each changed file of the tests compares with its old version.
import { supportsTests, testLanguageFor } from '../../ecosystems/index.ts';
import { syntaxOf } from '../../text/tokens.ts';
import { isSample } from '../harm/leftovers.ts';
import { languageOf, readTestFile, type TestFile } from './cases.ts';
import { splitInline } from './inline.ts';
import type { Renames } from './renames.ts';
import type { ChangedText } from './texts.ts';
import { EXACT, following, keepsSupports, keepsTests, type Likeness } from './unchanged.ts';

/**
 * `added`: a new file that cannot affect an old test. `same`: it differs in layout, comments and
 * added tests at most. `followed`: it also follows a name or path that the code no longer has, or
 * has moved. Any other file is `changed`, and the old tests have to be run.
 */
export type FileState = 'added' | 'same' | 'followed' | 'changed';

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

/** Nothing for a file whose inline tests are as they were. */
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

export function statesOf(files: TestVersions[], renames: Renames): Map<TestVersions, FileState> {
  const states = new Map(files.map((file) => [file, stateOf(file, renames)]));
  const homes = new Set(files.filter(({ was }) => was === undefined));
  for (const file of files.filter(({ now }) => now === undefined)) {
    const home = [...homes].find((each) => hasMovedTo(file, each, renames));
    if (!home) continue;
    homes.delete(home);
    states.set(file, 'followed').set(home, 'followed');
  }
  return states;
}

function stateOf(file: TestVersions, renames: Renames): FileState {
  const { path, was, now, isRead, spliced } = file;
  if (was === undefined) return reachesOthers(file) ? 'changed' : 'added';
  if (now === undefined || !isRead) return 'changed';
  if (spliced && !was.trim()) return 'same';
  if (path.endsWith('.snap')) return keepsSnapshots(was, now) ? 'same' : 'changed';
  // The layout of a fixture may be what its test is about.
  if (keeps(file, file, EXACT)) return isSample(path) ? 'changed' : 'same';
  // Under a new title, a test writes a new snapshot and compares with none.
  if (keeps(file, file, { ...EXACT, ignoresTitles: true })) return 'changed';
  return keeps(file, file, following(renames, false)) ? 'followed' : 'changed';
}

function hasMovedTo(file: TestVersions, home: TestVersions, renames: Renames): boolean {
  // A file's place decides which tests its set-up affects, and its name whether it is run.
  if (reachesOthers(home) || (languageOf(file.path) && !languageOf(home.path))) return false;
  if (file.change.before?.oid === home.change.after?.oid) return true;
  const hasCode = file.old.cases.length + file.old.supports.length > 0;
  return hasCode && keeps(file, home, following(renames, true));
}

function keeps({ path, old }: TestVersions, { current }: TestVersions, like: Likeness): boolean {
  const syntax = syntaxOf(path)!;
  return keepsTests(old, current, syntax, like) && keepsSupports(old, current, syntax, like);
}

/** Whether a new file can affect tests that never name it. */
function reachesOthers({ path, now = '', current, spliced }: TestVersions): boolean {
  const isSetUp = !spliced && !current.cases.length && supportsTests(path);
  return (
    isSetUp ||
    /(?:^|\/)__mocks__\//.test(path) ||
    current.focused > 0 ||
    testLanguageFor(path)?.reachesOthers?.test(now) === true
  );
}

/** A new test adds entries to a file of snapshots, and leaves the others as they are. */
function keepsSnapshots(was: string, now: string): boolean {
  const entriesOf = (text: string): string[] =>
    text.split(/^(?=exports\[)/m).map((entry) => entry.trim());
  const kept = new Set(entriesOf(now));
  return entriesOf(was).every((entry) => kept.has(entry) || /^\/\/ \w+ Snapshot v/.test(entry));
}
