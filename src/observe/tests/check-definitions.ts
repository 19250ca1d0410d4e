// The changed files that decide what a check really runs.
import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Check } from '../../contract/config.ts';
import { type Change, pathsOf } from '../../git/changes.ts';
import { gitFiles } from '../../git/list-files.ts';
import { readBlobs, readBothSides } from '../../git/objects.ts';
import { askGit } from '../../git/run.ts';
import { textIfFile } from '../../system/files.ts';
import { parseJsonObject } from '../../text/json.ts';
import { syntaxOf, tokensOf } from '../../text/tokens.ts';
import type { Comparison } from '../comparison.ts';
import { languageOf } from './cases.ts';
import { recipesOf } from './makefile.ts';
import { type BaselineFiles, type Manifest, type Reach, reachOf } from './reach.ts';

/** Picks from a file's text the part that a check depends on. */
type Part = (text: string) => unknown;

/** Those of some changes that alter what the checks run. */
export async function observeRedefinitions(
  comparison: Comparison,
  changes: Change[],
  checks: Check[],
): Promise<string[]> {
  if (!changes.length || !checks.length) return [];
  const reach = await reachOf(checks, projectAtBaseline(comparison, changes));
  // A script that is a test itself is judged by running it.
  const candidates = changes.filter(({ path }) => !languageOf(path) || path.endsWith('.rs'));
  const reached = candidates.filter(({ path }) => partsOf(path, reach).length);
  const blobs = await readBothSides(comparison.store, reached);
  const redefines = ({ path, before, after }: Change): boolean => {
    if (!before && path.endsWith('/package.json')) return false;
    const [was, now] = [before, after].map(
      (entry) => blobs.get(entry?.oid ?? '')?.toString() ?? '',
    );
    return partsOf(path, reach).some((part) => !isDeepStrictEqual(part(was!), part(now!)));
  };
  return pathsOf(reached.filter(redefines));
}

function partsOf(path: string, { files, packageScripts, targets, tools }: Reach): Part[] {
  const name = posix.basename(path);
  const meaning: Part = (text) => tokensOf(text, syntaxOf(path) ?? 'hashes');
  const manifest = (text: string): Manifest => parseJsonObject<Manifest>(text) ?? {};
  const parts: Part[] = files.has(path) ? [meaning] : [];

  const [scripts, made] = [packageScripts.get(path), targets.get(path)];
  if (scripts) parts.push((text) => [...scripts].map((each) => manifest(text).scripts?.[each]));
  if (made) parts.push((text) => meaning(recipesOf(text, [...made])));

  for (const [{ files: own, key, sections = [], nests }, folders] of tools) {
    const home = posix.dirname(path);
    const isRead = (folder: string): boolean =>
      isWithin(folder, home) || (nests === true && isWithin(home, folder));
    if (![...folders].some(isRead)) continue;
    if (own?.test(name)) parts.push(meaning);
    if (key && name === 'package.json') parts.push((text) => manifest(text)[key]);
    for (const [, pattern] of sections.filter(([file]) => file.test(name))) {
      parts.push((text) => meaning(text.match(pattern)?.join('\n') ?? ''));
    }
  }
  return parts;
}

function isWithin(inner: string, outer: string): boolean {
  return outer === '.' || `${inner}/`.startsWith(`${outer}/`);
}

/** A file that the agent left alone is read from the disk, which saves a process. */
function projectAtBaseline(
  { kind, store, root, before }: Comparison,
  changes: Change[],
): BaselineFiles {
  const changed = new Map(changes.map((change) => [change.path, change.before?.oid ?? '']));
  return {
    manifests: () => gitFiles.tracked(root, '**/package.json'),
    async read(path) {
      const id = changed.get(path);
      if (id !== undefined) return (await readBlobs(store, [id])).get(id)?.toString() ?? '';
      if (kind !== 'patch') return textIfFile(`${root}/${path}`);
      return (await askGit(root, ['cat-file', 'blob', `${before.top.head}:${path}`])) ?? '';
    },
  };
}
