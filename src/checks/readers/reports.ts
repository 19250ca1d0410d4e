// Joins what a check printed with the files of results that it wrote.
import type { RunnerResults, TestResults } from '../../contract/test-results.ts';
import type { CheckCommand } from '../../ecosystems/ecosystem.ts';
import { ECOSYSTEMS, READERS } from '../../ecosystems/index.ts';
import type { Reader } from '../../ecosystems/reader.ts';

/** Call this before the run, and the function that it gives afterwards. `junit` is the check's key. */
export async function watchReports(
  command: CheckCommand,
  junit?: string,
): Promise<(printed?: TestResults) => TestResults | undefined> {
  const { root, cwd } = command;
  const [usual] = junit ? [] : ECOSYSTEMS.flatMap((each) => each.defaultXmlOf?.(command) ?? []);
  if (!junit && !usual) return withNoXml;
  const { filesNamed, watchFiles } = await import('./report-files.ts');
  const { readJunit } = await import('./junit.ts');
  if (!usual) {
    const filesNow = watchFiles(() => filesNamed(cwd, junit!));
    return (printed) => withConfiguredXml(printed, readJunit(root, filesNow().written));
  }

  const filesNow = watchFiles(() =>
    usual.modules().flatMap((module) => usual.globs.flatMap((glob) => filesNamed(module, glob))),
  );
  return (printed) => {
    const files = filesNow();
    const xml = readJunit(root, files.written, usual.writerOf(files.written));
    return usual.join(xml ? printed : withNoXml(printed), xml, files);
  };
}

/** A runner that names its tests only in XML has told nothing without that. */
function withNoXml(printed?: TestResults): TestResults | undefined {
  const needsXml = (results: RunnerResults): boolean => readerOf(results)?.needsXml === true;
  if (!printed?.runners.some(needsXml)) return printed;
  return printed.runners.every(needsXml) ? undefined : { ...printed, hasUnread: true };
}

/** Both totals are fair: pytest's XML counts teardown errors and subtests otherwise than its summary. */
function withConfiguredXml(printed?: TestResults, xml?: TestResults): TestResults | undefined {
  if (!printed || !xml) return xml ?? withNoXml(printed);
  const prefersPrinted = printed.runners.every((results) => readerOf(results)?.outranksJunit);
  const [first, second] = prefersPrinted ? [printed, xml] : [xml, printed];
  const { isCutShort, errorsAfter } = printed;
  return { ...first, isCutShort, errorsAfter, totals: [...first.totals, ...second.totals] };
}

function readerOf({ runner }: RunnerResults): Reader | undefined {
  return READERS.find((reader) => reader.runner === runner);
}
