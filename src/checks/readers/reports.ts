// Joins what a check printed with the files of results that it wrote.
import type { TestResults } from '../../contract/test-results.ts';
import type { Launch } from '../../ecosystems/ecosystem.ts';
import { ECOSYSTEMS } from '../../ecosystems/index.ts';

/** Call it before the run. `configured` is the check's `junit`. */
export async function watchReports(
  launch: Omit<Launch, 'env'>,
  configured?: string,
): Promise<(printed?: TestResults) => TestResults | undefined> {
  if (!configured) return (printed) => printed;
  const read = (await import('./junit.ts')).watchJunit(launch.root, launch.cwd, configured);
  return (printed) => best(printed, read());
}

/** pytest's XML counts teardown errors and subtests otherwise than its summary. Both are fair. */
function best(printed?: TestResults, junit?: TestResults): TestResults | undefined {
  if (!printed || !junit) return printed ?? junit;
  const outranks = printed.runners.every(({ runner }) =>
    ECOSYSTEMS.some(({ readers }) =>
      readers?.some((each) => each.runner === runner && each.outranksJunit),
    ),
  );
  const [first, second] = outranks ? [printed, junit] : [junit, printed];
  const { isCutShort, errorsAfter } = printed;
  return { ...first, isCutShort, errorsAfter, totals: [...first.totals, ...second.totals] };
}
