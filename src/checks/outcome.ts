// The conclusion from all the runs of one check. No run is altered: an outcome points at the runs.
import type { Failure } from '../contract/test-results.ts';
import type { CheckRun, NoAnswer } from './run.ts';

type Standing =
  | 'passes'
  /** It fails in a shared tree, and passes with the agent's changes alone. */
  | 'passes-alone'
  /** It fails only as the baseline did, and `allow_failing_baseline` allows that. */
  | 'fails-as-before'
  | 'fails'
  /** It starts at the baseline, and cannot with the agent's changes. */
  | 'no-longer-starts'
  /** It ends at the baseline, and does not with the agent's changes. */
  | 'hangs'
  /** It passed or failed, but that says nothing about the agent's work. */
  | 'unclear'
  | 'no-result';

export interface CheckOutcome {
  standing: Standing;
  /** The first round's run. */
  first: CheckRun;
  /** The run that the standing rests on: the first, or one of the agent's changes alone. */
  run: CheckRun;
  /** For a failure: what the same check does without the agent's changes. */
  atBaseline?: AtBaseline;
  /** Why it is unclear, or gave no result. */
  why?: string;
  /** Why a fresh checkout could not say more. */
  noAnswer?: NoAnswer;
}

export interface AtBaseline {
  result: CheckRun['result'];
  /** The failures that are not known to be old. */
  newFailures: Failure[];
  /** It fails there too, and the runs show that nothing more fails now. */
  isNothingNew: boolean;
  /** The baseline's run names its failing tests, so a test that it does not name passed there. */
  namesFailures: boolean;
  /** Why the old failures do not excuse this run, where the config would allow that. */
  unexcused?: string;
}

export type Gate = 'pass' | 'fail' | 'unchecked';

const GATES: Record<Standing, Gate> = {
  passes: 'pass',
  'passes-alone': 'pass',
  'fails-as-before': 'pass',
  fails: 'fail',
  'no-longer-starts': 'fail',
  hangs: 'fail',
  unclear: 'unchecked',
  'no-result': 'unchecked',
};

export function gateOf(...outcomes: CheckOutcome[]): Gate {
  const gates = outcomes.map(({ standing }) => GATES[standing]);
  if (gates.includes('fail')) return 'fail';
  return gates.includes('unchecked') ? 'unchecked' : 'pass';
}

/** False for a run that timed out or did not start. */
export function hasResult(run?: CheckRun): boolean {
  return run?.result === 'pass' || run?.result === 'fail';
}

/** The outcome of a run by itself, with no other run to compare it to. */
export function atFaceValue(run: CheckRun): CheckOutcome {
  const runs = { first: run, run };
  if (!hasResult(run)) return { ...runs, standing: 'no-result', why: run.ending };
  if (run.testsOtherCode) return { ...runs, standing: 'unclear', why: run.testsOtherCode };
  return { ...runs, standing: run.result === 'pass' ? 'passes' : 'fails' };
}

/** The one word for an outcome in a grade, a job's result and `run-checks`. */
export function resultOf(outcome: CheckOutcome): CheckRun['result'] {
  const gate = gateOf(outcome);
  if (gate !== 'unchecked') return gate;
  const lacksProgram = outcome.standing === 'no-result' && outcome.run.result === 'fail';
  return lacksProgram ? 'not-started' : outcome.run.result;
}
