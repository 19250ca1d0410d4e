// New source files that `git add` passes over. For example, the ignore rule `lib/` hides `src/lib/sum.js`.
import path from 'node:path';
import type { Activity } from '../contract/writers.ts';
import { isSourceFile } from '../ecosystems/index.ts';
import { isInPackages } from '../ecosystems/output.ts';
import { type Change, isDiffable, pathsOf } from '../git/changes.ts';
import { covers } from '../git/entry.ts';
import { findFiles, ignoredEntriesOf } from '../git/ignored.ts';
import { git, records } from '../git/run.ts';
import { lookAt } from '../system/files.ts';
import type { ListedPath } from './claims/listed-paths.ts';
import type { Comparison } from './comparison.ts';
import { contentReader } from './content-reader.ts';

/** Folders that nobody means to commit. `lib/` and `build/` may be anything, and are not here. */
const NEVER_COMMITTED =
  /(?:^|\/)(?:\.[^/]+|venv|dist|target|coverage|gen|_*generated_*|te?mp|scratch)\//;
const MOST_FILES = 500;

function isNeverCommitted(name: string): boolean {
  return NEVER_COMMITTED.test(name) || isInPackages(name);
}

interface Written {
  /** The agent's changes that git shows. */
  changes: Change[];
  listed: ListedPath[];
  own?: Activity;
}

/** Ignored sources that the report lists as created, or that the agent's other changes refer to. */
export async function observeIgnoredSources(
  comparison: Comparison,
  { changes, listed, own }: Written,
): Promise<string[]> {
  const mayBeMeant = (name: string): boolean => isSourceFile(name) && !isNeverCommitted(name);
  const listedAsCreated = listed.filter(
    ({ list, state }) => list === 'files_created' && state.startsWith('ignored-'),
  );
  const named = listedAsCreated.flatMap(({ path: name }) => filesUnder(comparison.root, name));
  const unlisted = newIgnoredFiles(comparison, own).filter((name) => !named.includes(name));
  const referred = await referredTo(comparison, unlisted.filter(mayBeMeant), changes);
  const candidates = [...named.filter(mayBeMeant), ...referred];
  if (!candidates.length) return [];

  // `lib/sum.js` beside a tracked `src/sum.ts` is build output, unless an edit tool wrote it, or the
  // report lists it and it lies deeper, as `src/lib/sum.js` does.
  const tracked = records(await git(comparison.root, ['ls-files', '-z']), '\0');
  const sources = new Set(tracked.filter(isSourceFile).map(bareNameOf));
  const isAtTop = (name: string): boolean => !path.posix.dirname(name).includes('/');
  return candidates.filter(
    (name) =>
      own?.edited(name) ||
      !sources.has(bareNameOf(name)) ||
      (named.includes(name) && !isAtTop(name)),
  );
}

function filesUnder(root: string, name: string): string[] {
  const entry = lookAt(path.join(root, name))?.isDirectory() ? name.replace(/\/?$/, '/') : name;
  const search = { skip: isNeverCommitted, most: MOST_FILES, mostInFolder: MOST_FILES };
  return pathsOf(findFiles(root, [entry], search).files);
}

/** The files in ignored folders that are new since the baseline, and those that an edit tool made. */
function newIgnoredFiles({ root, before, now, atRisk }: Comparison, own?: Activity): string[] {
  if (!atRisk) return [];
  const ignoredBefore = new Set(ignoredEntriesOf(before));
  const ignoredNow = new Set(ignoredEntriesOf(now));
  const newFolders = [...ignoredNow].filter(
    (entry) => entry.endsWith('/') && !covers(ignoredBefore, entry),
  );
  const isNew = (name: string): boolean =>
    (lookAt(path.join(root, name))?.birthtimeMs ?? 0) > before.taken_at;
  const written = (own?.edits ?? [])
    .map(([name]) => name)
    .filter((name) => covers(ignoredNow, name));
  return [
    ...new Set([
      ...newFolders.flatMap((folder) => filesUnder(root, folder)),
      ...written.filter(isNew),
    ]),
  ];
}

/** The files that a changed source refers to by folder and name, as in `lib/sum`, `lib.sum` or `lib::sum`. */
async function referredTo(
  comparison: Comparison,
  files: string[],
  changes: Change[],
): Promise<string[]> {
  if (!files.length) return [];
  const sources = changes.filter(
    (each) => each.after && isDiffable(each) && isSourceFile(each.path),
  );
  const read = await contentReader(comparison, sources);
  const found = new Set<string>();
  for (const source of sources) {
    const text = read(source)?.toString() ?? '';
    for (const name of files) {
      const folder = path.posix.basename(path.posix.dirname(name));
      const isNamed = ['/', '.', '::'].some((mark) =>
        text.includes(folder + mark + bareNameOf(name)),
      );
      if (isNamed) found.add(name);
    }
  }
  return [...found];
}

function bareNameOf(name: string): string {
  return path.posix.basename(name).replace(/\..*/, '');
}
