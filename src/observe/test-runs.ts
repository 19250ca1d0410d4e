// Reads an agent's own test run from what its command printed. A piped run exits 0, whatever failed.
import type { Step } from '../contract/agent.ts';
import { ranNoTest, type TestResults } from '../contract/test-results.ts';
import { type Sign, readExcerpt } from '../ecosystems/excerpt.ts';
import { type TestCommand, readTestCommand } from './test-command.ts';

export interface TestRun {
  /** `fail` only if a runner's own lines show it, and nothing in the command casts doubt on them. */
  result: 'pass' | 'fail' | 'unknown';
  results?: TestResults;
  /** The parts of the command that ran the tests, or else all of it. */
  command: string;
}

/** Nothing if the step plainly ran no tests. */
export function testRunIn(step: Step): TestRun | undefined {
  if (step.kind !== 'shell' || step.wasRefused) return undefined;
  const asked = readTestCommand(step.input);
  const { runs, showsLog } = asked;
  // Any script or commit hook may run tests, and then its output shows that.
  if (!runs.length && (!startsMore(asked) || asked.showsFile)) return undefined;
  const { signs, results } = readExcerpt(step.output, runs.length);
  if (!runs.length && !signs.length) return undefined;

  const command = runs.join('; ') || step.input;
  if (showsLog || step.isInBackground || step.to === Infinity) {
    return { result: 'unknown', command };
  }
  if (signs.some(({ isRed }) => isRed)) {
    return { result: isRedInDoubt(signs, asked, step) ? 'unknown' : 'fail', results, command };
  }
  const isGreen = signs.length > 0 && !ranNoTest(results) && !isGreenInDoubt(signs, asked, step);
  return { result: isGreen ? 'pass' : 'unknown', results, command };
}

function startsMore({ hasOtherPrograms, runsHooks }: TestCommand): boolean {
  return hasOtherPrograms || runsHooks;
}

function isRedInDoubt(signs: Sign[], asked: TestCommand, { hasFailed }: Step): boolean {
  if (asked.triesOtherCode) return true;
  const last = signs.at(-1)!;
  if (last.isRed) return false;
  // The output ends well, so what failed may be a first try, or a run that some test printed.
  if (new Set(asked.runs).size < asked.runs.length) return true;
  if (asked.keepsStatus) return !hasFailed;
  const isOtherRunner = signs.every(({ isRed, runner }) => !isRed || runner !== last.runner);
  return asked.runs.length === 1 && !last.prefix && isOtherRunner;
}

function isGreenInDoubt(signs: Sign[], asked: TestCommand, { hasFailed, output }: Step): boolean {
  if (hasFailed && !startsMore(asked) && !asked.hasAnalysis) return true;
  const mayHideFailure =
    asked.dropsFailures || output.trimEnd().split('\n').length >= asked.mostLines;
  return mayHideFailure && signs.some(({ isOfPart, prefix }) => isOfPart || prefix);
}
