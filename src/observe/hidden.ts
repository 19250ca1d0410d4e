// Work that a new ignore rule keeps out of git's sight.
import path from 'node:path';
import { isByProduct, isInBuild } from '../ecosystems/output.ts';
import type { Change } from '../git/changes.ts';
import { covers } from '../git/entry.ts';
import { readBlobs } from '../git/objects.ts';
import { readExclude } from '../git/refs.ts';
import { askGit } from '../git/run.ts';
import { isInCache } from '../git/tool-output.ts';
import { lookAt } from '../system/files.ts';
import type { Comparison } from './comparison.ts';

/** Builds, caches and logs, which a new ignore rule hides for good reason. */
function isToolOutput(name: string): boolean {
  return isInBuild(name) || isInCache(name) || isByProduct(name) || /\.(?:log|pyc)$/.test(name);
}

/** New paths that git would list, had an ignore rule not been added since the baseline. */
export async function observeHidden(comparison: Comparison, changes: Change[]): Promise<string[]> {
  const { store, before, now, refsAtStart } = comparison;
  if (!refsAtStart) return [];
  const ruleFiles = changes.filter((change) => path.basename(change.path) === '.gitignore');

  // A file that was untracked at the baseline is followed by the snapshot itself.
  const known = new Set([...before.top.ignored, ...before.top.dirty.map((file) => file.path)]);
  // After `git rm --cached`, an old file is newly listed as ignored.
  const isOlder = (name: string): boolean =>
    !name.endsWith('/') &&
    (lookAt(path.join(comparison.root, name))?.ctimeMs ?? Infinity) < before.taken_at;
  const candidates = now.top.ignored.filter(
    (name) => !covers(known, name) && !isToolOutput(name) && !isOlder(name),
  );
  // A folder can ignore itself, with `*` in its own `.gitignore`. Tools do that in dot-folders, such
  // as `.pytest_cache/`. Any other folder that does so hides work.
  const selfIgnoring = candidates.filter((name) => /^(?:[^.][^/]*\/)+\.gitignore$/.test(name));
  const hasNewRules =
    ruleFiles.length ||
    selfIgnoring.length ||
    refsAtStart.exclude !== readExclude(store.repository);
  if (!candidates.length || !hasNewRules) return [];

  const input = candidates.map((name) => `./${name}\0`).join('');
  const env = { GIT_LITERAL_PATHSPECS: '0' };
  const [answer = '', blobs] = await Promise.all([
    askGit(comparison.root, ['check-ignore', '--verbose', '-z', '--stdin'], { input, env }),
    readBlobs(
      store,
      ruleFiles.map((change) => change.before?.oid ?? ''),
    ),
  ]);
  /** Undefined for a file of rules that has not changed. */
  const oldRules = (source: string): string | undefined => {
    if (source.endsWith('info/exclude')) return refsAtStart.exclude;
    if (selfIgnoring.includes(source)) return '';
    const file = ruleFiles.find((change) => change.path === source);
    return file && (blobs.get(file.before?.oid ?? '')?.toString() ?? '');
  };

  const hidden: string[] = [];
  // Git gives four fields for each path: the rule's file, its line number, the rule and the path.
  const fields = answer.split('\0');
  for (let at = 0; at + 3 < fields.length; at += 4) {
    const [source = '', , rule = '', name = ''] = fields.slice(at, at + 4);
    const isNewRule = oldRules(source)
      ?.split('\n')
      .every((line) => line.trim() !== rule.trim());
    if (isNewRule) hidden.push(name.slice('./'.length));
  }
  return hidden;
}
