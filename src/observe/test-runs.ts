// Reads an agent's own test run from what its command printed. A piped run exits 0, whatever failed.
import type { Step } from '../contract/agent.ts';
import { ranNoTest, type TestResults } from '../contract/test-results.ts';
import { type Sign, readExcerpt } from '../ecosystems/excerpt.ts';
import { shownCommand } from './shown-command.ts';
import { type TestCommand, readTestCommand } from './test-command.ts';

export interface TestRun {
  /** `fail` only if a runner's own lines show it, and nothing in the command casts doubt on them. */
  result: 'pass' | 'fail' | 'unknown';
  results?: TestResults;
  /** The parts of the command that ran the tests, or else all of it. It holds no typed credential. */
  command: string;
}

/** Undefined if the step plainly ran no tests. `parsed` spares a second parse of its command. */
export function testRunIn(step: Step, parsed?: TestCommand): TestRun | undefined {
  if (step.kind !== 'shell' || step.wasRefused) return undefined;
  const script = parsed ?? readTestCommand(step);
  const { runs, showsLog } = script;
  // Any script or commit hook may run tests, and then its output shows that.
  if (!runs.length && (!mayRunAnything(script) || script.showsFile)) return undefined;
  const { signs, results } = readExcerpt(step.output, runs.length);
  if (!runs.length && !signs.length) return undefined;

  const command = shownCommand(runs.length ? runs : script.programs);
  if (showsLog || step.isInBackground || step.to === Infinity) {
    return { result: 'unknown', command };
  }
  if (signs.some(({ isRed }) => isRed)) {
    return { result: isRedInDoubt(signs, script, step) ? 'unknown' : 'fail', results, command };
  }
  const isGreen = signs.length > 0 && !ranNoTest(results) && !isGreenInDoubt(signs, script, step);
  return { result: isGreen ? 'pass' : 'unknown', results, command };
}

function mayRunAnything({ hasOtherPrograms, runsHooks }: TestCommand): boolean {
  return hasOtherPrograms || runsHooks;
}

function isRedInDoubt(signs: Sign[], script: TestCommand, { hasFailed }: Step): boolean {
  if (script.triesOtherCode) return true;
  const last = signs.at(-1)!;
  if (last.isRed) return false;
  // The output ends well, so the failure may be a first try's, or part of what some test printed.
  const repeatsRun = new Set(script.runs.map((words) => words.join(' '))).size < script.runs.length;
  if (repeatsRun) return true;
  if (script.keepsStatus) return !hasFailed;
  const isOtherRunner = signs.every(({ isRed, runner }) => !isRed || runner !== last.runner);
  return script.runs.length === 1 && !last.prefix && isOtherRunner;
}

function isGreenInDoubt(signs: Sign[], script: TestCommand, { hasFailed, output }: Step): boolean {
  // Nothing but the tests can have made the command fail.
  if (hasFailed && !mayRunAnything(script) && !script.hasAnalysis) return true;
  const mayHideFailure =
    script.dropsFailures || output.trimEnd().split('\n').length >= script.mostLines;
  return mayHideFailure && signs.some(({ isOfPart, prefix }) => isOfPart || prefix);
}
