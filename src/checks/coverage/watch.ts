// Reads the coverage that a run wrote, and keeps only what it says of the changed files.
import path from 'node:path';
import type { Coverage, FileCoverage } from '../../contract/coverage.ts';
import { errnoOf } from '../../contract/errors.ts';
import { languageKeyOf } from '../../ecosystems/index.ts';
import { projectFiles } from '../../git/list-files.ts';
import { pathKeyIn } from '../../system/letter-case.ts';
import { filesNamed, watchFiles } from '../readers/report-files.ts';
import { Locator, baseNameOf } from './locate.ts';
import { readReport } from './read-report.ts';
import { type Sink, UnreadableReport } from './sink.ts';

interface Wanted {
  root: string;
  cwd: string;
  /** The check's `coverage`. */
  pattern: string;
  /** The changed files. */
  measured: string[];
}

/** Call it before the run, and the function that it returns afterwards. */
export function watchCoverage(wanted: Wanted): (signal?: AbortSignal) => Promise<Coverage> {
  const { cwd, pattern, measured } = wanted;
  const since = watchFiles(() => filesNamed(cwd, pattern));
  return async (signal) => {
    const { written, older } = since();
    if (written.length) return readCoverage(wanted, written, signal);
    const fault = older.length ? 'is from before the run' : 'was not written';
    return withFault(measured, `${pattern} ${fault}`);
  };
}

export async function readCoverage(
  { root, cwd, pattern, measured }: Wanted,
  reports: string[],
  signal?: AbortSignal,
): Promise<Coverage> {
  const fromRoot = (file: string): string => path.relative(root, file).replaceAll(path.sep, '/');
  // A tool prints a file as it was imported, which may be `Cart.js` for git's `cart.js`.
  const keyOf = pathKeyIn(root);
  const inTree = [...(await projectFiles(root)), ...measured];
  const locator = new Locator(root, fromRoot(cwd) || '.', inTree, keyOf);
  const changedPaths = new Set(measured);
  const changedNames = new Set(measured.map((file) => keyOf(baseNameOf(file))));
  const lines = new Map<string, Map<number, boolean>>();
  const languages = new Set<string>();
  const unclear = new Set<string>();
  let isOfThisTree = false;

  const sinkFor =
    (report: string): Sink =>
    (spelling) => {
      const name = baseNameOf(spelling.name);
      languages.add(languageKeyOf(name));
      // Unchanged files are located only until one shows that the report is of this tree.
      if (isOfThisTree && !changedNames.has(keyOf(name))) return undefined;
      const found = locator.filesFor(spelling, report);
      isOfThisTree ||= found.length > 0;
      const changed = found.filter((file) => changedPaths.has(file));
      if (found.length > 1) for (const file of changed) unclear.add(file);
      if (found.length > 1 || !changed[0]) return undefined;
      const known = lines.get(changed[0]) ?? new Map<number, boolean>();
      lines.set(changed[0], known);
      return (line, hasRun) => void known.set(line, hasRun || known.get(line) === true);
    };

  for (const report of reports) {
    try {
      await readReport(report, sinkFor(fromRoot(report)), signal);
    } catch (error) {
      if (!(error instanceof UnreadableReport) && !errnoOf(error)) throw error;
      const fault =
        error instanceof UnreadableReport ? error.message : `cannot be read (${errnoOf(error)})`;
      return withFault(measured, `${fromRoot(report)} ${fault}`);
    }
  }
  if (!isOfThisTree) return withFault(measured, `${pattern} names no file of this tree`);
  const files = [...lines].map(([file, known]) => fileCoverageOf(file, known));
  return { measured, files, languages: [...languages], unclear: [...unclear] };
}

function fileCoverageOf(file: string, known: Map<number, boolean>): FileCoverage {
  const all = [...known.keys()];
  const ran = all.filter((line) => known.get(line));
  return { path: file, ran, missed: all.filter((line) => !known.get(line)) };
}

function withFault(measured: string[], fault: string): Coverage {
  return { measured, files: [], languages: [], unclear: [], fault };
}
