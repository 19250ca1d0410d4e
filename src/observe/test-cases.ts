// Lists the tests in a source file by its lines and indentation. No parser covers six languages,
// and only differences between two versions of a file are used.
import { TEST_LANGUAGES, type TestLanguage } from './test-languages.ts';

export interface TestCase {
  path: string;
  name: string;
  /** Its code without its name or white space, to know it again after a renaming. */
  body: string;
  skipped: boolean;
}

export interface TestFile {
  cases: TestCase[];
  focused: number;
}

const LONGEST_LINE = 500;

export function languageOf(path: string): TestLanguage | undefined {
  return TEST_LANGUAGES.find(({ files }) => files.test(path));
}

export function readTestFile(path: string, source: string): TestFile {
  const language = languageOf(path);
  if (!language) return { cases: [], focused: 0 };
  const lines = source
    .replace(language.comments, '')
    .split('\n')
    .map((line) => line.slice(0, LONGEST_LINE).trimEnd())
    .filter(Boolean);
  const skipsAll = lines.some((line) => language.skipAll?.test(line));
  const cases: TestCase[] = [];
  /** The indentation of the skipped suite that the current line is in. */
  let skippedSuite: number | undefined;

  lines.forEach((line, at) => {
    const depth = depthOf(line);
    if (skippedSuite !== undefined && depth <= skippedSuite && line.trim() !== '{')
      skippedSuite = undefined;
    const isSuite = language.suite?.test(line);
    const match = language.test.exec(line);
    if (!isSuite && !match) return;

    const heading = [...decoratorsAbove(lines, at, language), line];
    if (isSuite && heading.some((each) => language.skip.test(each))) skippedSuite ??= depth;
    if (!match || (language.marker && !heading.some((each) => language.marker?.test(each)))) return;

    const body = bodyBelow(lines, at);
    // A formatter may have put the name on the next line.
    const name =
      match.slice(1).findLast(Boolean) ?? /(['"`])(.*?)\1/.exec(body[0] ?? '')?.[2] ?? '';
    cases.push({
      path,
      name,
      body: [line, ...body]
        .join('')
        .replace(name, '')
        .replace(/[\s,;'"]/g, ''),
      skipped:
        skipsAll ||
        skippedSuite !== undefined ||
        [...heading, ...body].some((each) => language.skip.test(each)),
    });
  });
  return { cases, focused: lines.filter((line) => language.focus?.test(line)).length };
}

function depthOf(line: string): number {
  return line.search(/\S/);
}

/** A decorator may run over several lines, which are indented further or close its bracket. */
function decoratorsAbove(lines: string[], at: number, { decorator }: TestLanguage): string[] {
  const depth = depthOf(lines[at]!);
  let first = at;
  for (let above = at - 1; decorator && above >= 0; above--) {
    const line = lines[above]!;
    if (depthOf(line) > depth || /^\s*\)/.test(line)) continue;
    if (!decorator.test(line) || /[{}:]$/.test(line)) break;
    first = above;
  }
  return lines.slice(first, at);
}

function bodyBelow(lines: string[], at: number): string[] {
  const depth = depthOf(lines[at]!);
  let end = at + 1;
  while (
    end < lines.length &&
    (depthOf(lines[end]!) > depth || /^\s*(?:\{$|\).*[:{]$)/.test(lines[end]!))
  )
    end++;
  return lines.slice(at + 1, end);
}
