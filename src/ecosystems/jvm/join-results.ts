// Joins the XML of Maven and Gradle with what the command printed, which may include other runners.
import { type RunnerResults, sumOf, type TestResults } from '../../contract/test-results.ts';
import { gradle, maven } from './readers.ts';

export function withXml(printed: TestResults | undefined, xml: TestResults): TestResults {
  if (!printed) return xml;
  const others = otherRunnersIn(printed);
  const joined = {
    ...printed,
    runners: [...others, ...xml.runners],
    failures: [...printed.failures, ...xml.failures],
    summaries: [...printed.summaries, ...xml.summaries],
    isCutShort: printed.isCutShort || xml.isCutShort,
  };
  if (!others.length) return { ...joined, totals: [...xml.totals, ...printed.totals] };
  // The printed totals include Maven's already. With -q, though, it prints only a failing module's.
  if (printed.runners.some(({ runner }) => runner === maven.runner)) {
    return { ...joined, hasUnread: printed.hasUnread || xml.failures.length > 0 };
  }
  return { ...joined, totals: printed.totals.map((counts) => sumOf([counts, xml.totals[0]!])) };
}

/** For results that lack some tests, so that only their failures can be relied on. */
export function withoutTotals(results?: TestResults): TestResults {
  return {
    ...(results ?? { failures: [], summaries: [], isCutShort: false, errorsAfter: [] }),
    runners: [...otherRunnersIn(results), { runner: gradle.runner, endings: gradle.endings }],
    totals: [],
    hasUnread: true,
  };
}

function otherRunnersIn(results?: TestResults): RunnerResults[] {
  const runners = results?.runners ?? [];
  return runners.filter(({ runner }) => runner !== maven.runner && runner !== gradle.runner);
}
