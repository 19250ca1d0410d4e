// Asks fresh checkouts, with the agent's changes and without, what a red first round cannot tell.
import { statesAfter } from '../git/changes.ts';
import { compareWithBaseline, whyUnexcused } from './baseline.ts';
import { type ChangeToCheck, type GateRequest, ownWork, type Round } from './request.ts';
import type { CheckRun, Run, RunControl } from './run.ts';
import type { NamedCheck } from './select.ts';
import { runTrial } from './trial.ts';

/** `stand-in` is a checkout that nobody asked for, in place of a tree that cannot test itself. */
export type Where = 'in-place' | 'fresh' | 'stand-in';

const AMONG_OTHERS =
  'others have changed this tree too, and a fresh checkout could not tell whose doing it is';
const HELD_BACK = 'its failures may be old ones, and the baseline was not run';
const MISLINKED = "this worktree's packages lead to another tree, and a copy of it lacks something";

export async function settle(
  request: GateRequest,
  where: Where,
  { runs, rewritten }: Round,
  control: RunControl,
): Promise<CheckRun[]> {
  const work = statesAfter(ownWork(request));
  const isAmongOthers =
    where === 'in-place' &&
    (request.holdsMore === true ||
      request.changes.some((change) => mayBeOthers(change) && !rewritten.has(change.path)));
  const mayBeBroken = work.length > 0 && !request.mayChangeChecks;
  const doubted = runs.filter(({ result, inconclusive }) =>
    result === 'fail' ? !inconclusive : result === 'not-started' && mayBeBroken,
  );

  const needsOwnRun = ({ result }: CheckRun): boolean =>
    where === 'in-place' && (isAmongOthers || result === 'not-started');
  const ownRuns = await tryFresh(request, 'work', doubted.filter(needsOwnRun), control);
  const withWork = (run: CheckRun): CheckRun | undefined =>
    needsOwnRun(run) ? resultOf(ownRuns.get(run.name)) : run;

  const stillRed = doubted
    .flatMap((run) => withWork(run) ?? [])
    .filter(({ result }) => result === 'fail' || result === 'not-started');
  const asked = stillRed.filter(
    (run) => !request.isInHurry || dependsOnBaseline(run, where, request),
  );
  const atBaseline = work.length
    ? await tryFresh(request, 'baseline', asked, control)
    : new Map<string, Run>(stillRed.map((run) => [run.name, { kind: 'ran', run, gained: [] }]));

  return runs.map((first) => {
    if (!doubted.includes(first)) return first;
    const tried = atBaseline.get(first.name);
    const [own, baseline] = [withWork(first), resultOf(tried)];
    const left = [ownRuns.get(first.name), tried].find((each) => each?.kind === 'not-run');
    const run = { ...first, noAnswer: left?.reason };
    if (run.result === 'not-started') return blameForNoStart(run, own, baseline);
    if (lacksProgramAsBefore(run, baseline)) {
      return { ...run, result: 'not-started', ending: run.missingProgram! };
    }
    const isAllowed = checkOf(run, request)?.allow_failing_baseline === true;
    const isHeldBack = left?.reason.why === 'variables' || left?.reason.why === 'not-fresh';
    if (isAllowed && isHeldBack && !whyUnexcused(run, run))
      return { ...run, inconclusive: HELD_BACK };
    // A new package may be what fails, there as here.
    const allowsOld = isAllowed && !(tried?.kind === 'ran' && tried.gained.length);
    if (!isAmongOthers && where !== 'stand-in') return againstBaseline(run, baseline, allowsOld);

    if (own?.result === 'pass') return { ...own, redInPlace: run };
    const compared = own?.result === 'fail' ? againstBaseline(own, baseline, allowsOld) : undefined;
    // A checkout lacks whatever git ignores, so its word counts only if the baseline is green there.
    const isGreen = baseline?.result === 'pass' || (allowsOld && baseline?.results !== undefined);
    if (compared && isGreen) return compared;
    return { ...run, inconclusive: isAmongOthers ? AMONG_OTHERS : MISLINKED };
  });
}

/** Runs some checks again, by name. A failure is known already, so none is tried twice. */
async function tryFresh(
  request: GateRequest,
  code: 'baseline' | 'work',
  runs: CheckRun[],
  control: RunControl,
): Promise<Map<string, Run>> {
  const overlay = code === 'work' ? statesAfter(ownWork(request)) : [];
  const again = new Map<string, Run>();
  for (const earlier of runs) {
    const check = checkOf(earlier, request);
    if (!check) continue;
    const trial = { check: { ...check, retries: 0 }, code, overlay, earlier };
    again.set(earlier.name, await runTrial(request, trial, control));
  }
  return again;
}

function resultOf(run?: Run): CheckRun | undefined {
  return run?.kind === 'ran' ? run.run : undefined;
}

function checkOf({ name }: CheckRun, { checks }: GateRequest): NamedCheck | undefined {
  return checks.find((check) => check.name === name);
}

function dependsOnBaseline(run: CheckRun, where: Where, request: GateRequest): boolean {
  const allowsOld = checkOf(run, request)?.allow_failing_baseline === true;
  return allowsOld || where === 'stand-in' || run.missingProgram !== undefined;
}

/** What is older than an unrecorded run was in the tree that the agent tested, whoever made it. */
function mayBeOthers({ owner, reason }: ChangeToCheck): boolean {
  return owner === 'other' || (owner === 'unknown' && reason !== 'no-record');
}

function blameForNoStart(run: CheckRun, own?: CheckRun, baseline?: CheckRun): CheckRun {
  const startedBefore = baseline?.result === 'pass' || baseline?.result === 'fail';
  const isBroken = own?.result === 'not-started' && startedBefore;
  return isBroken ? { ...run, result: 'fail', putOutOfAction: true } : run;
}

/** A wrapper such as make gives a missing runner the status of any failure. */
function lacksProgramAsBefore({ missingProgram }: CheckRun, baseline?: CheckRun): boolean {
  return (
    missingProgram !== undefined &&
    missingProgram === baseline?.missingProgram &&
    baseline.result !== 'pass'
  );
}

function againstBaseline(
  run: CheckRun,
  baseline: CheckRun | undefined,
  allowsOld: boolean,
): CheckRun {
  if (!baseline || baseline.result === 'not-started') return run;
  const atBaseline = compareWithBaseline(run, baseline);
  const mayBeExcused = allowsOld && baseline.result === 'fail' && !atBaseline.newFailures.length;
  if (!mayBeExcused) return { ...run, atBaseline };
  const unexcused = whyUnexcused(run, baseline);
  return { ...run, result: unexcused ? 'fail' : 'pass', atBaseline: { ...atBaseline, unexcused } };
}
