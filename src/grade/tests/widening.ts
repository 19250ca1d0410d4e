// A built-in subset rests on an ecosystem's conventions, which a project may not follow. If the
// subset's run misses a test, the whole check runs instead.
import { countedIn, testsThatRan, without } from '../../checks/test-ids.ts';
import type { Trial } from '../../checks/trials.ts';
import { ranNoTest } from '../../contract/test-results.ts';
import type { TestCase } from '../../observe/tests/cases.ts';
import type { TestFacts } from '../../observe/tests/compare.ts';
import { presenceOf, testFinder } from '../../observe/tests/presence.ts';
import type { TestBench } from './bench.ts';
import { type CheckPart, isBuiltInSubset } from './crossing.ts';

interface AskedTests {
  /** Each has to be in the run. */
  all: TestCase[];
  /** Each has to run wherever the whole check runs it, as in a class that inherits it. */
  edited: TestCase[];
}

export function oldTestsAsked({ files, fates }: TestFacts): AskedTests {
  const putBack = files.filter(({ spliced }) => !spliced || spliced.oldTests !== undefined);
  // A table's new rows run only with the new tests, so their absence shows nothing.
  const edited = fates.filter(({ how, successor }) => how === 'edited' && !successor!.isTable);
  return { all: putBack.flatMap(({ old }) => old), edited: edited.map(({ test }) => test) };
}

export function newTestsAsked({ files }: TestFacts): AskedTests {
  const laidOver = files.filter(({ spliced }) => !spliced || spliced.newTests !== undefined);
  return { all: laidOver.flatMap(({ current }) => current), edited: [] };
}

export async function widenIfNeeded(
  { check }: TestBench,
  part: CheckPart,
  asked: AskedTests,
  attempt: (part: CheckPart) => Promise<Trial>,
): Promise<Trial> {
  const trial = await attempt(part);
  const isTooNarrow = isBuiltInSubset(part) && fellShort(trial, asked);
  return isTooNarrow ? attempt({ ...part, check, isNarrowed: false }) : trial;
}

function fellShort(
  { onWork, crossed, control, noAnswer, paths }: Trial,
  asked: AskedTests,
): boolean {
  // The subset fails even on the tests' own code: they need other tests, or the runner refuses it.
  if (control && noAnswer?.why === 'fails-there') return true;
  if (crossed?.result !== 'pass') return false;
  const due = asked.all.filter(({ path }) => paths.includes(path));
  if (due.length && ranNoTest(crossed.results)) return true;
  if (due.some((test) => presenceOf({ path: test.path, cases: [test] }, crossed) === 'left-out')) {
    return true;
  }
  const findEdited = testFinder(asked.edited.filter(({ path }) => paths.includes(path)));
  const unrun = without(testsThatRan(countedIn(onWork)), testsThatRan(countedIn(crossed)));
  return unrun.some((outcome) => findEdited(outcome).length > 0);
}
