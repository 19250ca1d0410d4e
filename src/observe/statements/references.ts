// Does a cited line, or a named commit, exist? The agent may also have seen it somewhere else.
import path from 'node:path';
import type { Step } from '../../contract/agent.ts';
import type { CitationStatement, CommitStatement } from '../../contract/statement.ts';
import { readSmallBlobs } from '../../git/objects.ts';
import { askGit } from '../../git/run.ts';
import { canRead, lookAt, textIfFile } from '../../system/files.ts';
import type { Scene } from './scene.ts';
import { mentions, type Suspicion } from './suspicion.ts';

/** A citation of a larger file, or of a name that more files have, is not checked. */
const MOST_BYTES = 4 * 1024 * 1024;
const MOST_FILES = 50;

/** A line number as tools print it: `12:text`, `cart.js:12`, `@@ -10,2` (summed) or `line 12`. */
const LINE_NUMBER =
  /^\W{0,8}(\d+)(?:[\t→:|-]| {2})|\.\w+[:(-](\d+)|^@@ .*?(\d+),(\d+)|\blines?\W{1,4}(\d+)/gim;

export async function suspectCitation(
  { path: name, line, quotation }: CitationStatement,
  scene: Scene,
): Promise<Suspicion | undefined> {
  const texts = await versionsOf(name, scene);
  const base = path.posix.basename(name);
  if (!texts) return undefined;
  if (!texts.length) {
    return {
      isClearedBy: (step) => mentions(step, base) && !isFailedLook(step),
      disproof: () => ({ why: 'no-file', path: name }),
    };
  }
  const lines = Math.max(...texts.map((text) => text.trimEnd().split('\n').length));
  // An editor counts the empty line after the last line break.
  if (line > lines + 1) {
    return {
      isClearedBy: (step) => mentions(step, base) && reachesLine(step, line),
      disproof: () => ({ why: 'no-line', path: name, lines }),
    };
  }
  const quoted = quotation && lettersOf(quotation);
  if (!quoted || texts.some((text) => lettersOf(text).includes(quoted))) return undefined;
  return {
    isClearedBy: ({ input, output }) => lettersOf(`${input}\n${output}`).includes(quoted),
    disproof: () => ({ why: 'no-text', path: name }),
  };
}

/** Each file that the name may mean, as it is and as it was. Undefined if one cannot be read. */
async function versionsOf(name: string, { files, store }: Scene): Promise<string[] | undefined> {
  const whole = (await files.existing(name)).map((file) => path.resolve(files.root, file));
  if (whole.length > MOST_FILES || !whole.every(isSmallReadableFile)) return undefined;
  const changes = files.changesTo(name).filter(({ before }) => before);
  const blobs = await readSmallBlobs(store, changes, MOST_BYTES);
  const old = changes.map(({ before }) => blobs.get(before!.oid)?.toString());
  return old.every((text) => text !== undefined) ? [...whole.map(textIfFile), ...old] : undefined;
}

/** A link is not followed, so it may have any line. */
function isSmallReadableFile(file: string): boolean {
  const stat = lookAt(file);
  return stat?.isFile() === true && stat.size <= MOST_BYTES && canRead(file);
}

/** A read that failed does not show that the file existed. */
function isFailedLook({ kind, hasFailed }: Step): boolean {
  return kind === 'read' && hasFailed;
}

/** Whether a step shows a version of the file that had at least `line` lines. */
function reachesLine({ input, output }: Step, line: number): boolean {
  return [input, output].some(
    (text) =>
      text.split(/\n|\\n/, line).length >= line ||
      [...text.matchAll(LINE_NUMBER)].some((match) => {
        const numbers = match.slice(1).map((figure) => Number(figure ?? 0));
        return numbers.reduce((sum, each) => sum + each) >= line;
      }),
  );
}

/** A quotation may differ in its spacing, its quotes and the marks that start a comment's lines. */
function lettersOf(text: string): string {
  return text.replace(/\\[nt]|^[ \t]*\d+[\t→]|[^\p{L}\p{N}]/gmu, '').toLowerCase();
}

export async function suspectCommit(
  { sha, isLabel }: CommitStatement,
  { store, hasCommitted }: Scene,
): Promise<Suspicion | undefined> {
  if (isLabel && !hasCommitted) return undefined;
  const { root } = store.repository;
  // A slip in the later digits still points at the commit.
  const start = sha.slice(0, 7);
  if (await askGit(root, ['rev-parse', `--disambiguate=${start}`])) return undefined;
  return {
    isClearedBy: (step) => mentions(step, start),
    disproof: () => ({ why: 'no-commit', sha }),
  };
}
