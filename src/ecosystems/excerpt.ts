// Reads test output as an agent saw it: cut at either end, filtered, or behind a task runner's prefix.
import { stripVTControlCharacters } from 'node:util';
import type { TestResults } from '../contract/test-results.ts';
import { ECOSYSTEMS } from './index.ts';
import { OutputReader } from './output-reader.ts';
import { TaskRunners } from './task-runners.ts';

/** A line by which a runner says that tests passed, or that some failed. */
export interface Sign {
  runner: string;
  isRed: boolean;
  /** It tells of one test or file, and is no total. */
  isSingle: boolean;
  /** It covers a part of the run, such as one package, and a failure may follow. */
  isOfPart: boolean;
  /** What stood before the line, if anything. */
  prefix: string;
  test?: string;
}

const READERS = ECOSYSTEMS.flatMap(({ readers = [] }) => readers);
const LONGEST_LINE = 2000;

/** `runs` is how many test commands printed the output. */
export function readExcerpt(
  output: string,
  runs: number,
): { signs: Sign[]; results?: TestResults } {
  const plain = { prefix: '', lines: [] as string[] };
  // Tasks that run side by side mix their lines.
  const tasks = new Map<string, string[]>();
  const runners = new TaskRunners();
  for (const printed of stripVTControlCharacters(output).split(/\r\n?|\n/)) {
    const line = printed.slice(0, LONGEST_LINE).trimEnd();
    const task = runners.split(line);
    if (!task) plain.lines.push(line);
    else if (tasks.has(task.prefix)) tasks.get(task.prefix)!.push(task.rest);
    else tasks.set(task.prefix, [task.rest]);
  }

  const own = { ...plain, signs: signsIn(plain.lines, '') };
  // Beside the one runner's own totals, a line with a prefix is something that a test has logged.
  const isPlainRun = runs <= 1 && own.signs.some(({ isSingle }) => !isSingle);
  const parts = [...(isPlainRun ? [] : tasks)]
    .map(([prefix, lines]) => ({ lines, signs: signsIn(lines, prefix) }))
    .concat(own)
    .filter(({ signs }) => signs.length);

  const reader = new OutputReader();
  for (const line of parts.flatMap(({ lines }) => lines)) reader.add(line, 'stdout');
  const signs = parts.flatMap((part) => part.signs);
  return { signs, results: withNamedFailures(reader.results, signs) };
}

function signsIn(lines: string[], prefix: string): Sign[] {
  const found = new Set<Sign>();
  /** Each runner's lines about one test, since the last red totals. */
  let singles: Record<string, Sign[]> = {};
  const written = lines.filter(Boolean);
  for (const [index, line] of written.entries()) {
    for (const { runner, signs } of READERS) {
      const single = signs.failedTest.exec(line);
      const isRed = single !== null || signs.red.test(line);
      if (!isRed && !signs.green.test(line)) continue;
      if (signs.bare?.line.test(line) && !signs.bare.above.test(written[index - 1] ?? '')) continue;
      const isOfPart = signs.ofPart?.test(line) ?? false;
      const test = single?.slice(1).find(Boolean);
      const sign = { runner, isRed, isSingle: single !== null, isOfPart, prefix, test };
      found.add(sign);
      if (single) (singles[runner] ??= []).push(sign);
      else if (isRed) singles = {};
      else if (!isOfPart) {
        // Totals with no failure overrule a line about one test, which was only logged or tried again.
        for (const overruled of singles[runner]?.splice(0) ?? []) found.delete(overruled);
      }
    }
  }
  return [...found];
}

/** A reader gives nothing without its runner's summary, which `head` cuts off. */
function withNamedFailures(
  results: TestResults | undefined,
  signs: Sign[],
): TestResults | undefined {
  const names = new Set(signs.flatMap(({ test }) => test ?? []));
  if (results?.failures.length || !names.size) return results;
  const runners = [...new Set(signs.map(({ runner }) => runner))].map((runner) => ({ runner }));
  return {
    ...(results ?? { runners, totals: [], summaries: [], hasUnread: false, errorsAfter: [] }),
    failures: [...names].map((name) => ({ name, message: [] })),
    isCutShort: true,
  };
}
