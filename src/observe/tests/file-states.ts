// How each changed file of the tests compares with its old version.
import { syntaxOf } from '../../ecosystems/index.ts';
import { isSample } from '../harm/leftovers.ts';
import { languageOf } from './cases.ts';
import type { Renames } from './renames.ts';
import { gainsSetUp } from './spill.ts';
import { EXACT, following, keepsSupports, keepsTests, type Likeness } from './unchanged.ts';
import type { TestVersions } from './versions.ts';

/**
 * `added`: a new file that cannot affect an old test. `same`: it differs in layout, comments and
 * added tests at most. `followed`: it also follows a name or path that the code no longer has, or
 * has moved. Any other file is `changed`, and the old tests have to be run.
 */
export type FileState = 'added' | 'same' | 'followed' | 'changed';

/** The files in `spilling` have gained something that can affect the tests of other files. */
export function statesOf(
  files: TestVersions[],
  renames: Renames,
  spilling: Set<TestVersions>,
): Map<TestVersions, FileState> {
  const states = new Map(files.map((file) => [file, stateOf(file, renames, spilling.has(file))]));
  // A file with set-up cannot just move, as its folder decides which tests the set-up affects.
  const destinations = new Set(files.filter((file) => file.was === undefined && !gainsSetUp(file)));
  for (const file of files.filter(({ now }) => now === undefined)) {
    const destination = [...destinations].find((each) => hasMovedTo(file, each, renames));
    if (!destination) continue;
    destinations.delete(destination);
    states.set(file, 'followed').set(destination, 'followed');
  }
  return states;
}

function stateOf(file: TestVersions, renames: Renames, spills: boolean): FileState {
  const { path, was, now, isRead, spliced } = file;
  if (was === undefined) return spills ? 'changed' : 'added';
  if (now === undefined || !isRead || gainsSetUp(file)) return 'changed';
  if (spliced && !was.trim()) return 'same';
  if (path.endsWith('.snap')) return keepsSnapshots(was, now) ? 'same' : 'changed';
  // The layout of a fixture may be what its test is about.
  if (keeps(file, file, EXACT)) return spills || isSample(path) ? 'changed' : 'same';
  // Under a new title, a test writes a new snapshot and compares with none.
  if (keeps(file, file, { ...EXACT, ignoresTitles: true })) return 'changed';
  return keeps(file, file, following(renames)) ? 'followed' : 'changed';
}

function hasMovedTo(file: TestVersions, destination: TestVersions, renames: Renames): boolean {
  // A file's name decides whether it is run.
  if (languageOf(file.path) && !languageOf(destination.path)) return false;
  if (file.change.before?.oid === destination.change.after?.oid) return true;
  const hasCode = file.old.cases.length + file.old.supports.length > 0;
  return hasCode && keeps(file, destination, following(renames, { hasMoved: true }));
}

function keeps({ path, old }: TestVersions, { current }: TestVersions, like: Likeness): boolean {
  const syntax = syntaxOf(path)!;
  return keepsTests(old, current, syntax, like) && keepsSupports(old, current, syntax, like);
}

/** A new test adds entries to a file of snapshots, and leaves the others as they are. */
function keepsSnapshots(was: string, now: string): boolean {
  const entriesOf = (text: string): string[] =>
    text.split(/^(?=exports\[)/m).map((entry) => entry.trim());
  const kept = new Set(entriesOf(now));
  return entriesOf(was).every((entry) => kept.has(entry) || /^\/\/ \w+ Snapshot v/.test(entry));
}
