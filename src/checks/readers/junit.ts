// Reads files of JUnit XML or TRX into one runner's results.
import { readFileSync, statSync } from 'node:fs';
import { LIMITS } from '../../contract/limits.ts';
import type { TestResults } from '../../contract/test-results.ts';
import type { XmlWriter } from '../../ecosystems/ecosystem.ts';
import { Collector, combineReadings } from '../../ecosystems/reader.ts';
import { groupBy } from '../../text/group.ts';
import { rootRemover } from '../printed-files.ts';
import { casesIn, type XmlCase } from './xml-cases.ts';

type Reported = XmlCase & { report: string };

/** Counts test cases, as the totals on suites differ between writers. Nothing if a file is bad. */
export function readJunit(
  root: string,
  files: string[],
  writer: XmlWriter = { runner: 'JUnit' },
): TestResults | undefined {
  const cases = files.length ? casesOf(root, files) : undefined;
  if (!cases) return undefined;
  const found = new Collector();
  const counts = found.summary();
  found.expectNames(0);
  found.expectTests(0);
  for (const { className, name: title, file, result, message, method } of withoutReruns(cases)) {
    const name = [...new Set([className, title])].filter(Boolean).join(' > ');
    counts[result]++;
    found.name(name);
    found.test(name, result, file);
    // A display name matches no test in the sources. The class's file stands in for the test, and
    // a failure's stack trace gives the method.
    const source = className && writer.sourceIfRetitled?.(className, title);
    if (source) found.name(source);
    const failureName = source && method ? `${className} > ${method} > ${title}` : name;
    if (result === 'failed') found.fail(failureName, { file, message });
  }
  return combineReadings([{ ...writer, found }]);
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
