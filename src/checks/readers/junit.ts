// Reads files of JUnit XML or TRX into one runner's results.
import { readFileSync, statSync } from 'node:fs';
import { LIMITS } from '../../contract/limits.ts';
import type { RunnerResults, TestResults } from '../../contract/test-results.ts';
import { Collector, resultsOf } from '../../ecosystems/reader.ts';
import { groupBy } from '../../text/group.ts';
import { rootRemover } from '../printed-files.ts';
import { casesIn, type XmlCase } from './xml-cases.ts';

type Reported = XmlCase & { report: string };

/** As in `adds`, `adds()` and `counts(int)[1]`. Gradle writes a test's display name instead. */
const NAMES_METHOD = /^[\w$]+(?:$|[([{])/;

/** Counts test cases, as the totals on suites differ between writers. Nothing if a file is bad. */
export function readJunit(
  root: string,
  files: string[],
  runner: Pick<RunnerResults, 'runner' | 'endings'> = { runner: 'JUnit' },
): TestResults | undefined {
  const cases = files.length ? casesOf(root, files) : undefined;
  if (!cases) return undefined;
  const found = new Collector();
  const counts = found.summary();
  found.namesDue = 0;
  found.expectTests(0);
  for (const { className, name: title, file, result, message, method } of withoutReruns(cases)) {
    const name = [...new Set([className, title])].filter(Boolean).join(' > ');
    counts[result]++;
    found.name(name);
    found.test(name, result, file);
    // No source has a test of such a name. Its class, and a failure's stack, lead back to one.
    const isRetitled = runner.endings && className && !NAMES_METHOD.test(title);
    if (isRetitled) found.name(`${className.replace(/\$.*/, '').replaceAll('.', '/')}.java`);
    if (result !== 'failed') continue;
    found.fail(isRetitled && method ? `${className} > ${method} > ${title}` : name, {
      file,
      message,
    });
  }
  return resultsOf([[runner, found]]);
}

function casesOf(root: string, files: string[]): Reported[] | undefined {
  try {
    if (files.some((file) => statSync(file).size > LIMITS.junitBytes)) return undefined;
    return files.flatMap((report) => {
      // Some writers give absolute paths, which would differ from one checkout to the next.
      const xml = rootRemover(root)(readFileSync(report, 'utf8'));
      return casesIn(xml).map((each) => ({ ...each, report }));
    });
  } catch {
    return undefined;
  }
}

/** For a class with nested classes, Surefire puts a failure and its rerun in two files. */
function withoutReruns(cases: Reported[]): Reported[] {
  const keyOf = ({ report, name, className }: Reported): string =>
    `${report.replace(/(?:\$[\w$]+)?\.xml$/, '')} ${className} ${name}`;
  const firstTries = new Set(
    [...groupBy(cases, keyOf).values()]
      .filter((tries) => tries.length === 2 && tries[0]!.report !== tries[1]!.report)
      .flatMap((tries) => tries.find(({ result }) => result === 'failed') ?? []),
  );
  return cases.filter((each) => !firstTries.has(each));
}
