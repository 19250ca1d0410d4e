// The changed files that decide what a check really runs.
import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Check } from '../../contract/config.ts';
import { matcher } from '../../contract/fence.ts';
import type { Definition, ProjectFiles } from '../../ecosystems/trail.ts';
import { syntaxOf, hasInlineTests } from '../../ecosystems/index.ts';
import { type Change, pathsOf } from '../../git/changes.ts';
import { gitFiles } from '../../git/list-files.ts';
import { readBlobs } from '../../git/objects.ts';
import { askGit } from '../../git/run.ts';
import { textIfFile } from '../../system/files.ts';
import { tokensOf } from '../../text/tokens.ts';
import type { Comparison } from '../comparison.ts';
import { languageOf } from './cases.ts';
import { type Reach, reachOf } from './reach.ts';

/** The paths of the changes that alter what the checks run. */
export async function observeRedefinitions(
  comparison: Comparison,
  changes: Change[],
  checks: Check[],
): Promise<string[]> {
  if (!changes.length || !checks.length) return [];
  const [before, after] = bothSides(comparison, changes);
  const reach = await reachOf(checks, before);
  // A script that is a test itself is judged by running it.
  const candidates = pathsOf(changes).filter((path) => !languageOf(path) || hasInlineTests(path));
  const definitions = [
    ...reach.definitions,
    ...candidates.flatMap((path) => definitionsIn(path, reach)),
  ];

  const redefining = new Set<string>();
  for (const definition of definitions) {
    const [was, now] = [await evaluate(definition, before), await evaluate(definition, after)];
    if (isDeepStrictEqual(was.meaning, now.meaning)) continue;
    for (const path of [...was.paths, ...now.paths]) redefining.add(path);
  }
  return candidates.filter((path) => redefining.has(path));
}

/** A definition's result, with the files that it was read from. */
async function evaluate(
  definition: Definition,
  project: ProjectFiles,
): Promise<{ meaning: unknown; paths: string[] }> {
  const paths: string[] = [];
  const read = (path: string): Promise<string> => {
    paths.push(path);
    return project.read(path);
  };
  return { meaning: await definition({ ...project, read }), paths };
}

/** How one file defines the checks: whole, as a script or a tool's settings, or by one of its sections. */
function definitionsIn(path: string, { files, tools }: Reach): Definition[] {
  const [fileFolder, name] = [posix.dirname(path), posix.basename(path)];
  const tokens = (text: string): unknown => tokensOf(text, syntaxOf(path) ?? 'hashes');
  const parts = files.has(path) ? [tokens] : [];

  for (const [{ files: own, sections = [], nests }, folders] of tools) {
    const isRead = (folder: string): boolean =>
      isWithin(folder, fileFolder) || (nests === true && isWithin(fileFolder, folder));
    if (![...folders].some(isRead)) continue;
    if (own?.test(name)) parts.push(tokens);
    for (const [, part] of sections.filter(([file]) => file.test(name))) {
      parts.push(
        part instanceof RegExp ? (text) => tokens(text.match(part)?.join('\n') ?? '') : part,
      );
    }
  }
  return parts.map((part) => async (project) => part(await project.read(path)));
}

function isWithin(inner: string, outer: string): boolean {
  return outer === '.' || `${inner}/`.startsWith(`${outer}/`);
}

/** The project without the changes, and with them. */
function bothSides(
  { subject, store, root, before }: Comparison,
  changes: Change[],
): [ProjectFiles, ProjectFiles] {
  const changed = new Map(changes.map((change) => [change.path, change]));
  const readBlob = memoized(async (id) => (await readBlobs(store, [id])).get(id)?.toString() ?? '');
  // The disk has the same text, which saves a process. A patch's base need not be checked out.
  const readUnchanged = memoized(async (path) =>
    subject.isPatch
      ? ((await askGit(root, ['cat-file', 'blob', `${before.top.head}:${path}`])) ?? '')
      : textIfFile(`${root}/${path}`),
  );
  const list = memoized(async (glob) => {
    const tracked = await gitFiles.tracked(root, glob);
    return [...new Set([...tracked, ...pathsOf(changes).filter(matcher([glob]))])].sort();
  });
  const side = (moment: 'before' | 'after'): ProjectFiles => ({
    list,
    read(path) {
      const change = changed.get(path);
      return change ? readBlob(change[moment]?.oid ?? '') : readUnchanged(path);
    },
  });
  return [side('before'), side('after')];
}

function memoized<Value>(compute: (key: string) => Value): (key: string) => Value {
  const values = new Map<string, Value>();
  return (key) => {
    if (!values.has(key)) values.set(key, compute(key));
    return values.get(key)!;
  };
}
