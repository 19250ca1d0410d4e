// Joins what a check printed with the files of results that it wrote.
import path from 'node:path';
import { type RunnerResults, sumOf, type TestResults } from '../../contract/test-results.ts';
import type { Launch } from '../../ecosystems/ecosystem.ts';
import { ECOSYSTEMS } from '../../ecosystems/index.ts';
import { gradle, maven } from '../../ecosystems/jvm/readers.ts';
import { isGradles, mayLeaveTasksOut } from '../../ecosystems/jvm/reports.ts';
import type { ReportFiles } from './report-files.ts';

/** Call it before the run. `configured` is the check's `junit`. */
export async function watchReports(
  launch: Omit<Launch, 'env'>,
  configured?: string,
): Promise<(printed?: TestResults) => TestResults | undefined> {
  const { run, root, cwd } = launch;
  const usual = configured ? [] : ECOSYSTEMS.flatMap((each) => each.reportsOf?.(launch) ?? []);
  if (!configured && !usual.length) return withNoXml;
  const { filesInModules, filesNamed, watchFiles } = await import('./report-files.ts');
  const { readJunit } = await import('./junit.ts');
  const since = watchFiles(() =>
    configured ? filesNamed(cwd, configured) : filesInModules(cwd, usual),
  );
  if (configured) return (printed) => best(printed, readJunit(root, since().written));

  return (printed) => {
    const files = since();
    const { runner, endings } = files.written.every(isGradles) ? gradle : maven;
    const xml = readJunit(root, files.written, { runner, endings });
    const results = xml ? added(printed, xml) : withNoXml(printed);
    const isPartial = hasIdleTask(files) && mayLeaveTasksOut(run, files.written.some(isGradles));
    const isUnreadable = !xml && files.written.length > 0 && results !== undefined;
    return isPartial || isUnreadable ? uncounted(results) : results;
  };
}

function isBuildTool({ runner }: RunnerResults): boolean {
  return runner === maven.runner || runner === gradle.runner;
}

/** What Maven and Gradle print names no test, so alone it says no more than the exit status. */
function withNoXml(printed?: TestResults): TestResults | undefined {
  if (!printed?.runners.some(isBuildTool)) return printed;
  return printed.runners.every(isBuildTool) ? undefined : { ...printed, hasUnread: true };
}

/** Whether some task of Gradle's has results from before the run, and none from it. */
function hasIdleTask({ written, older }: ReportFiles): boolean {
  const busy = new Set(written.map((file) => path.dirname(file)));
  return older.some((file) => isGradles(file) && !busy.has(path.dirname(file)));
}

/** Some tests are not in the results, so only the failures can be relied on. */
function uncounted(results?: TestResults): TestResults {
  const others = results?.runners.filter((each) => !isBuildTool(each)) ?? [];
  return {
    ...(results ?? { failures: [], summaries: [], isCutShort: false, errorsAfter: [] }),
    runners: [...others, { runner: gradle.runner, endings: gradle.endings }],
    totals: [],
    hasUnread: true,
  };
}

/** A build tool's XML, and the results of any other runner in the same command. */
function added(printed: TestResults | undefined, xml: TestResults): TestResults {
  if (!printed) return xml;
  const others = printed.runners.filter((each) => !isBuildTool(each));
  const hasMavens = printed.runners.some(({ runner }) => runner === maven.runner);
  const joined = {
    ...printed,
    runners: [...others, ...xml.runners],
    failures: [...printed.failures, ...xml.failures],
    summaries: [...printed.summaries, ...xml.summaries],
    isCutShort: printed.isCutShort || xml.isCutShort,
  };
  if (!others.length) return { ...joined, totals: [...xml.totals, ...printed.totals] };
  // Maven's totals are among the printed ones. With -q, those are only a failing module's.
  if (hasMavens) return { ...joined, hasUnread: printed.hasUnread || xml.failures.length > 0 };
  return { ...joined, totals: printed.totals.map((counts) => sumOf([counts, xml.totals[0]!])) };
}

/** pytest's XML counts teardown errors and subtests otherwise than its summary. Both are fair. */
function best(printed?: TestResults, junit?: TestResults): TestResults | undefined {
  if (!printed || !junit) return junit ?? withNoXml(printed);
  const outranks = printed.runners.every(({ runner }) =>
    ECOSYSTEMS.some(({ readers }) =>
      readers?.some((each) => each.runner === runner && each.outranksJunit),
    ),
  );
  const [first, second] = outranks ? [printed, junit] : [junit, printed];
  const { isCutShort, errorsAfter } = printed;
  return { ...first, isCutShort, errorsAfter, totals: [...first.totals, ...second.totals] };
}
