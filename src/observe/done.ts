// Looks up each item of a brief's `done` in the files. An item's text is only ever compared as bytes.
import path from 'node:path';
import picomatch from 'picomatch';
import type { DoneItem } from '../contract/brief.ts';
import { globOf, matcher } from '../contract/fence.ts';
import { LIMITS } from '../contract/limits.ts';
import type { Entry, Snapshot } from '../contract/snapshot.ts';
import { isSourceFile } from '../ecosystems/index.ts';
import { covers, MODE } from '../git/entry.ts';
import { type ObjectStore, readSmallBlobs } from '../git/objects.ts';
import { filesOfSnapshot } from '../git/snapshot-files.ts';
import { statesItem } from '../settings/stated-items.ts';
import { lookAt, readInto } from '../system/files.ts';
import { spellingOnDisk } from '../system/letter-case.ts';
import { foldersAbove } from '../text/folders.ts';
import { languageOf, readTestFile, SKIP, type TestCase } from './tests/cases.ts';

export interface DoneLookup {
  item: DoneItem;
  /** The files that its glob matches. For `exists`, folders count too. */
  files: string[];
  /** Where its text is first found in each matching file. */
  places: { path: string; line: number }[];
  /** Matching files that could not be read whole, and folders whose files git does not list. */
  unread: string[];
  /** For `exists`: a path that matches only if letter case is ignored, where none matches exactly. */
  inOtherCase?: string;
  /** For `passes`: the tests whose title has its text, and that nothing could skip. */
  declared: TestCase[];
}

interface SearchedTree {
  store: ObjectStore;
  now: Snapshot;
  isOnDisk: boolean;
  /** Files such as the return, which describe the work and are not searched. */
  inputs?: string[];
}

type Files = Map<string, NonNullable<Entry>>;

const BLOBS_AT_ONCE = 200;

export async function lookUpDone(items: DoneItem[], tree: SearchedTree): Promise<DoneLookup[]> {
  const all = await filesOfSnapshot(tree.store.repository.root, tree.now);
  for (const name of tree.inputs ?? []) all.delete(name);
  const lookups = items.map((item) => withExactCase(listFor(item, all, tree), tree));
  const searches = lookups.flatMap((lookup) => {
    const { contains, lacks, passes } = lookup.item;
    const text = contains?.text ?? lacks?.text ?? passes;
    if (text === undefined) return [];
    return { lookup, needles: encodingsOf(text), files: new Set(lookup.files) };
  });
  const wanted = [...all].filter(
    ([name, entry]) => isRegular(entry) && searches.some(({ files }) => files.has(name)),
  );
  for await (const [name, content] of contentsOf(wanted, tree)) {
    for (const { lookup, needles } of searches.filter(({ files }) => files.has(name))) {
      search(lookup, needles, name, content);
    }
  }
  return lookups;
}

function listFor(item: DoneItem, all: Files, tree: SearchedTree): DoneLookup {
  const glob = globOf(item);
  const names = [...all.keys()];
  const lookup = { item, files: [], places: [], unread: [], declared: [] };
  if (!glob) return { ...lookup, files: names.filter((name) => languageOf(name)) };

  const matches = matcher([glob]);
  const files = names.filter(matches);
  const isSearched = item.contains ?? item.lacks;
  const hasOnlyLinks = isSearched && !files.some((name) => isRegular(all.get(name)!));
  if (files.length) return { ...lookup, files, unread: hasOnlyLinks ? files : [] };

  // No file matches, but the glob may name a folder, or reach where git lists no files.
  const submodules = names.filter((name) => all.get(name)!.mode === MODE.gitlink);
  const unlisted = [...tree.now.top.ignored, ...submodules.map((name) => `${name}/`)];
  const { base } = picomatch.scan(glob);
  if (item.exists) {
    const isThere = tree.isOnDisk && lookAt(path.join(tree.store.repository.root, glob));
    const folders = [...new Set(names.flatMap(foldersAbove))].map(withoutSlash);
    const found = isThere ? [glob] : folders.filter(matches);
    if (found.length || (tree.isOnDisk && base === glob)) return { ...lookup, files: found };
  }
  const isInUnlisted = covers(new Set(unlisted), base) || unlisted.includes(`${base}/`);
  return { ...lookup, unread: isInUnlisted ? [base] : unlisted.map(withoutSlash).filter(matches) };
}

/** The task may be to rename `button.js` to `Button.js`, which a Mac's disk finds either way. */
function withExactCase(lookup: DoneLookup, { store, isOnDisk }: SearchedTree): DoneLookup {
  const { exists: glob } = lookup.item;
  const [first] = lookup.files;
  if (!glob || !first) return lookup;
  const matchesExactly = matcher([glob], 'linux');
  const spelt = (name: string): string =>
    isOnDisk ? spellingOnDisk(store.repository.root, name) : name;
  const isExact = (name: string): boolean => name === glob || matchesExactly(name);
  if (lookup.files.some((name) => isExact(spelt(name)))) return lookup;
  return { ...lookup, inOtherCase: spelt(first) };
}

/** Not a link or a submodule. */
function isRegular({ mode }: NonNullable<Entry>): boolean {
  return mode.startsWith('100');
}

function withoutSlash(name: string): string {
  return name.replace(/\/$/, '');
}

/** An editor may have saved the file with Windows' line endings, or as UTF-16. */
function encodingsOf(text: string): Buffer[] {
  const texts = new Set([text, text.replace(/\r?\n/g, '\r\n')]);
  return [...texts].flatMap((each) => [Buffer.from(each), Buffer.from(each, 'utf16le')]);
}

function search(lookup: DoneLookup, needles: Buffer[], name: string, content?: Buffer): void {
  const at = needles.map((needle) => content?.indexOf(needle) ?? -1).find((index) => index >= 0);
  if (!content || at === undefined) {
    const isCutText = content && content.length >= LIMITS.keptFileBytes && !content.includes(0);
    if (!content || isCutText) lookup.unread.push(name);
    return;
  }
  // A brief that was saved in the tree has the text of each of its items.
  if (!isSourceFile(name) && statesItem(content, lookup.item)) return;
  const line = content.toString('latin1', 0, at).split('\n').length;
  lookup.places.push({ path: name, line });
  if (lookup.item.passes) lookup.declared.push(...runningTests(name, content, lookup.item.passes));
}

function runningTests(name: string, content: Buffer, text: string): TestCase[] {
  const { cases, focused } = readTestFile(name, content.toString().replaceAll('\r\n', '\n'));
  return cases.filter((test) => !focused && test.name.includes(text) && isSureToRun(test));
}

/** Not a test in a loop, in a function or under a condition, nor one that may skip itself. */
function isSureToRun({ path: file, scope, text, skip }: TestCase): boolean {
  const { suite, test } = languageOf(file) ?? {};
  const startsWith = (line: string, pattern?: RegExp): boolean =>
    pattern?.exec(line.trim())?.index === 0;
  const isPlainSuite = (line: string): boolean =>
    startsWith(line, suite) && !line.includes('.each');
  const isOnlyInSuites = scope.split('\n').filter(Boolean).every(isPlainSuite);
  return (
    skip === SKIP.never &&
    isOnlyInSuites &&
    startsWith(text.split('\n')[0]!, test) &&
    !/^.*\.(?:each|for)\b/.test(text)
  );
}

/** Files on disk share one buffer. A sparse checkout has some files only as blobs. */
async function* contentsOf(
  files: [string, NonNullable<Entry>][],
  { store, isOnDisk }: SearchedTree,
): AsyncGenerator<[string, Buffer | undefined]> {
  const buffer = Buffer.allocUnsafe(LIMITS.keptFileBytes);
  const notOnDisk: typeof files = [];
  for (const [name, entry] of files) {
    const content = isOnDisk && readInto(buffer, path.join(store.repository.root, name));
    if (content) yield [name, content];
    else notOnDisk.push([name, entry]);
  }
  for (let at = 0; at < notOnDisk.length; at += BLOBS_AT_ONCE) {
    const some = notOnDisk.slice(at, at + BLOBS_AT_ONCE);
    const pairs = some.map(([, after]) => ({ before: null, after }));
    const blobs = await readSmallBlobs(store, pairs, LIMITS.keptFileBytes);
    for (const [name, { oid }] of some) yield [name, blobs.get(oid)];
  }
}
