// Reads test output as an agent saw it: cut at either end, filtered, or behind a task runner's prefix.
import { stripVTControlCharacters } from 'node:util';
import type { TestResults } from '../contract/test-results.ts';
import { groupBy } from '../text/group.ts';
import { READERS } from './index.ts';
import { OutputReader } from './output-reader.ts';
import { type TaskLine, TaskRunners } from './task-runners.ts';

/** A line by which a runner says that tests passed, or that some failed. */
export interface Sign {
  runner: string;
  isRed: boolean;
  /** It tells of one test or file, and is no total. */
  isSingle: boolean;
  /** It covers a part of the run, such as one package, and a failure may follow. */
  isOfPart: boolean;
  /** A task runner's prefix, such as `web:test:`. Empty for a line with none. */
  prefix: string;
  test?: string;
}

const LONGEST_LINE = 2000;

/** `runs` is how many test commands printed the output. */
export function readExcerpt(
  output: string,
  runs: number,
): { signs: Sign[]; results?: TestResults } {
  const { plain, tasks } = splitByTask(output);
  const own = { lines: plain, signs: signsIn(plain, '') };
  // If the only runner printed its totals with no prefix, then a test logged the lines that have one.
  const isPlainRun = runs <= 1 && own.signs.some(({ isSingle }) => !isSingle);
  const ofTasks = [...(isPlainRun ? [] : tasks)].map(([prefix, taskLines]) => {
    const lines = taskLines.map(({ rest }) => rest);
    return { lines, signs: signsIn(lines, prefix) };
  });
  const parts = [...ofTasks, own].filter(({ signs }) => signs.length);

  const reader = new OutputReader();
  for (const line of parts.flatMap(({ lines }) => lines)) reader.add(line, 'stdout');
  const signs = parts.flatMap((part) => part.signs);
  return { signs, results: withNamedFailures(reader.results, signs) };
}

/** Tasks that run side by side mix their lines. `plain` has the lines with no prefix. */
function splitByTask(output: string): { plain: string[]; tasks: Map<string, TaskLine[]> } {
  const runners = new TaskRunners();
  const plain: string[] = [];
  const prefixed: TaskLine[] = [];
  for (const printed of stripVTControlCharacters(output).split(/\r\n?|\n/)) {
    const line = printed.slice(0, LONGEST_LINE).trimEnd();
    const ofTask = runners.split(line);
    if (ofTask) prefixed.push(ofTask);
    else plain.push(line);
  }
  return { plain, tasks: groupBy(prefixed, ({ prefix }) => prefix) };
}

function signsIn(lines: string[], prefix: string): Sign[] {
  const found = new Set<Sign>();
  /** By runner, the signs of single tests since the last red totals. */
  let singles: Record<string, Sign[]> = {};
  const written = lines.filter(Boolean);
  for (const [index, line] of written.entries()) {
    for (const { runner, signs } of READERS) {
      const single = signs.failedTest?.exec(line);
      const isSingle = Boolean(single);
      const isRed = isSingle || signs.red.test(line);
      if (!isRed && !signs.green?.test(line)) continue;
      if (signs.bare?.line.test(line) && !signs.bare.above.test(written[index - 1] ?? '')) continue;
      const isOfPart = signs.ofPart?.test(line) ?? false;
      const test = single?.slice(1).find(Boolean);
      const sign = { runner, isRed, isSingle, isOfPart, prefix, test };
      found.add(sign);
      if (isSingle) (singles[runner] ??= []).push(sign);
      else if (isRed) singles = {};
      else if (!isOfPart) {
        // The totals have no failure, so a line about a failed test was only logged, or a first try.
        for (const overruled of singles[runner] ?? []) found.delete(overruled);
        singles[runner] = [];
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
