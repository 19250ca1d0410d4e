// The ignored files under an explicit `forbid` that have changed.
import path from 'node:path';
import type { Brief } from '../../contract/brief.ts';
import type { Config } from '../../contract/config.ts';
import { forbiddenMatcher, type PathMatcher, generatedGlobs } from '../../contract/fence.ts';
import { LIMITS } from '../../contract/limits.ts';
import { folderOf } from '../../contract/roles.ts';
import { type Change, changeOf } from '../../git/changes.ts';
import { covers, statEntry } from '../../git/entry.ts';
import { findFiles, ignoredEntriesOf } from '../../git/ignored.ts';
import { searchForOwnFiles } from '../../git/tool-output.ts';
import { lookAt } from '../../system/files.ts';
import type { AtRisk, Comparison } from '../comparison.ts';

/** Forbidden ignored files need no record, as a file's change time tells that it was written. */
export function changedUnderForbid(
  { root, now }: Comparison,
  atRisk: AtRisk,
  { brief, config }: { brief: Brief; config: Config },
): Change[] {
  const globs = [...(brief.forbid ?? []), ...(config.forbid ?? [])];
  if (!globs.length) return [];
  const isForbidden = forbiddenMatcher(brief, config);
  const entries = ignoredEntriesOf(now);
  const own = findFiles(root, entries, searchForOwnFiles(root, generatedGlobs(config)));
  const named = findFiles(root, namedByGlobs(root, entries, globs, isForbidden), {
    skip: () => false,
    most: LIMITS.forbiddenIgnoredFiles,
    mostInFolder: LIMITS.forbiddenIgnoredFiles,
  });
  const gradings = atRisk.gradings();
  const isAgentsTime = (time: number): boolean =>
    time > atRisk.snapshot.taken_at && !gradings.some(({ from, to }) => time > from && time <= to);
  const written = [...own.files, ...named.files].filter(
    ({ path: name, stat }) => isAgentsTime(stat.ctimeMs) && isForbidden(name),
  );
  const stats = new Map(written.map(({ path: name, stat }) => [name, stat]));
  const removed = namedByGlobs(root, ignoredEntriesOf(atRisk.snapshot), [], isForbidden).filter(
    (name) => !lookAt(path.join(root, name)),
  );
  return [
    ...[...stats].map(([name, stat]) => changeOf(name, null, statEntry(stat))),
    ...removed.map((name) => changeOf(name, statEntry({ size: 0, mtimeMs: 0 }), null)),
  ];
}

/**
 * The ignored entries that a glob forbids by their own name, as `dist/**` does `dist/`. `infra/**`
 * does not name `infra/__pycache__/`, where running the tests writes.
 */
function namedByGlobs(
  root: string,
  entries: string[],
  globs: string[],
  isForbidden: PathMatcher,
): string[] {
  // A folder is forbidden whole if a made-up name in it is.
  const isAllForbidden = (folder: string): boolean => isForbidden(`${folder}any`);
  const isNamed = (entry: string): boolean =>
    (entry.endsWith('/') ? isAllForbidden(entry) : isForbidden(entry)) &&
    !isAllForbidden(folderOf(entry.slice(0, -1)));
  const ignored = new Set(entries);
  // The part before any wildcard: `dist/assets` of `./dist/assets/*.js`.
  const starts = globs.map((glob) => glob.replace(/^\.\/|\/?[^/]*[*?[{!].*|\/$/g, ''));
  const inside = starts
    .map((start) => (lookAt(path.join(root, start))?.isDirectory() ? `${start}/` : start))
    .filter((start) => covers(ignored, start));
  return [...new Set([...entries.filter(isNamed), ...inside])];
}
