// Lays the checks' coverage over the changed lines. A line has run if any check ran it.
import type { Check } from '../../contract/config.ts';
import type { Coverage } from '../../contract/coverage.ts';
import { matcher } from '../../contract/fence.ts';
import { ecosystemOf, isSettingsFile, languageKeyOf } from '../../ecosystems/index.ts';
import { isInBuild, isInPackages } from '../../ecosystems/output.ts';
import type { ChangedCode } from './changed-code.ts';
import { declaringLines, holdsCode, listedLineFor } from './code-lines.ts';

export interface MeasuringCheck extends Check {
  name: string;
  report: Coverage;
}

export interface FileTally {
  path: string;
  /** How many changed lines can run, and how many of them did not. */
  runnable: number;
  missed: number;
  ranges: [from: number, to: number][];
  /** No report has the file. */
  isAbsent: boolean;
}

export interface CoverageFacts {
  files: FileTally[];
  /** Each check that should measure some changed code. `fault` says why it could not measure it all. */
  checks: { name: string; minimum?: number; paths: string[]; fault?: string }[];
}

export function tallyCoverage(code: ChangedCode[], checks: MeasuringCheck[]): CoverageFacts {
  const listed = linesByFile(checks);
  const unclear = new Set(checks.flatMap(({ report }) => report.unclear));
  const tallies = code
    .map((file) => tallyOf(file, listed.get(file.path)))
    .filter(({ path, runnable, isAbsent }) => runnable > 0 && !(isAbsent && isNeverListed(path)));

  const counted = new Set<FileTally>();
  const byCheck = checks.flatMap((check) => {
    const { name, min_coverage: minimum, report } = check;
    const isOwn = scopeOf(check);
    const own = tallies.filter(({ path }) => isOwn(path));
    if (!own.length) return [];
    const doubtful = own.filter(({ path, isAbsent }) => isAbsent && unclear.has(path));
    const known = report.fault ? [] : own.filter((file) => !doubtful.includes(file));
    for (const file of known) counted.add(file);
    const doubt = doubtful[0] && `its report does not tell ${doubtful[0].path} from a namesake`;
    return { name, minimum, paths: known.map(({ path }) => path), fault: report.fault ?? doubt };
  });
  return { files: [...counted], checks: byCheck };
}

function linesByFile(checks: MeasuringCheck[]): Map<string, Map<number, boolean>> {
  const files = new Map<string, Map<number, boolean>>();
  for (const { path, ran, missed } of checks.flatMap(({ report }) => report.files)) {
    const lines = files.get(path) ?? new Map<number, boolean>();
    files.set(path, lines);
    for (const line of missed) if (!lines.has(line)) lines.set(line, false);
    for (const line of ran) lines.set(line, true);
  }
  return files;
}

/** The files that a check should measure: those in its report's languages, or in any if that is unreadable. */
function scopeOf({ cwd = '.', paths = ['.'], report }: MeasuringCheck): (path: string) => boolean {
  const [isInFolder, isInPaths] = [matcher([cwd]), matcher(paths)];
  const isInLanguage = (path: string): boolean =>
    report.fault ? ecosystemOf(path) !== undefined : report.languages.includes(languageKeyOf(path));
  return (path) => isInFolder(path) && isInPaths(path) && isInLanguage(path);
}

/** Tools leave these out of a report, so their absence shows nothing. */
function isNeverListed(path: string): boolean {
  const isUnlisted = ecosystemOf(path)?.coverage?.unlisted?.test(path) === true;
  return isUnlisted || isSettingsFile(path) || isInPackages(path) || isInBuild(path);
}

function tallyOf({ path, lines, changed }: ChangedCode, listed?: Map<number, boolean>): FileTally {
  // Some tools list every line, so declarations have to be told by their text.
  const trustsList = listed && !ecosystemOf(path)?.coverage?.listsEveryLine;
  const declaring = trustsList ? new Set() : declaringLines(path, lines);
  const states = changed.flatMap((line) => {
    if (declaring.has(line)) return [];
    if (!listed) return { line, hasRun: false };
    const standIn = listedLineFor(line, lines, (each) => listed.has(each));
    return standIn === undefined ? [] : { line, hasRun: listed.get(standIn)! };
  });
  const missed = states.filter(({ hasRun }) => !hasRun).map(({ line }) => line);
  const ranges = rangesOf(missed, lines);
  return { path, runnable: states.length, missed: missed.length, ranges, isAbsent: !listed };
}

/** A range goes on over comments and closing brackets. */
function rangesOf(missed: number[], lines: string[]): FileTally['ranges'] {
  const ranges: FileTally['ranges'] = [];
  for (const line of missed) {
    const last = ranges.at(-1);
    if (last && !lines.slice(last[1], line - 1).some((text) => holdsCode(text))) last[1] = line;
    else ranges.push([line, line]);
  }
  return ranges;
}
