// Runs each check on the work. For one that does not pass, `settle` finds out whose failure it is.
import { withTreeLock } from '../store/tree-lock.ts';
import { sweepScratch } from '../system/scratch.ts';
import { filesToMeasure } from './coverage/measured.ts';
import { runInPlace } from './in-place.ts';
import { refuseInsideCheck } from './nesting.ts';
import { atFaceValue, type CheckOutcome, type Gate, gateOf } from './outcome.ts';
import { isLinkedElsewhere } from './own-code.ts';
import type { Planner } from './planner.ts';
import type { ChangeToCheck, GateRequest, Round } from './request.ts';
import type { NoAnswer, RunControl } from './run.ts';
import type { Where } from './settle.ts';
import { markUnreadable } from './unreadable.ts';
import { askedWork, withChanges } from './versions.ts';

export interface GateRun extends Omit<Round, 'runs'> {
  gate: Gate;
  outcomes: CheckOutcome[];
  /** The changes that the first round had in its tree. */
  tested: ChangeToCheck[];
  /** The checks whose test results could not all be read. */
  unreadable?: string[];
}

/** Returns the same planner each time. Most grades need none, so it is loaded on first use. */
export type PlannerSource = () => Promise<Planner>;

export function plannerFor(request: GateRequest, control: RunControl): PlannerSource {
  let planner: Promise<Planner> | undefined;
  return () =>
    (planner ??= import('./planner.ts').then(({ Planner }) => new Planner(request, control)));
}

export async function runGate(
  request: GateRequest,
  control: RunControl,
  planner = plannerFor(request, control),
): Promise<GateRun> {
  refuseInsideCheck(request.store.repository.root);
  sweepScratch();
  const { fresh, isOutsideGit, store, reread } = request;
  if (fresh || isOutsideGit) return runAndSettle(request, control, planner);
  return withTreeLock(store.repository, control.signal, async (hasWaited) => {
    // The checks that held the lock may have changed the tree.
    const now = hasWaited ? await reread() : request.now;
    return runAndSettle({ ...request, now }, control, planner);
  });
}

async function runAndSettle(
  request: GateRequest,
  control: RunControl,
  planner: PlannerSource,
): Promise<GateRun> {
  const { checks, changes, isOutsideGit } = request;
  const { where, noAnswer } = await choosePlace(request, planner);
  const tested = where === 'in-place' ? changes : askedWork(request);
  const { runs, wrote, rewritten } = await runFirstRound(request, control, { where, tested });

  // Only a dispatch's grade, `run-checks` and `init --try` leave state in the repository.
  const keepsState = request.reuseSince !== undefined || request.skipsExplaining;
  const unreadable = keepsState
    ? markUnreadable(request.store.repository, checks, runs)
    : undefined;

  const outcomes: CheckOutcome[] = [];
  for (const run of runs) {
    const plain = atFaceValue(run);
    if (noAnswer && plain.standing !== 'no-result') {
      const why = "this worktree's packages lead to another tree";
      outcomes.push({ ...plain, standing: 'unclear', why, noAnswer });
    } else if (run.result === 'pass' || isOutsideGit) outcomes.push(plain);
    else {
      const { settle } = await import('./settle.ts');
      outcomes.push(await settle({ request, planner: await planner(), where, rewritten }, run));
    }
  }
  return { gate: gateOf(...outcomes), outcomes, tested, wrote, rewritten, unreadable };
}

async function runFirstRound(
  request: GateRequest,
  control: RunControl,
  { where, tested }: { where: Where; tested: ChangeToCheck[] },
): Promise<Round> {
  if (where === 'in-place') return runInPlace(request, control);
  const { runFresh } = await import('./fresh.ts');
  const round = {
    overlay: withChanges(tested).overlay,
    checks: request.checks,
    isAsked: where === 'fresh',
    measured: filesToMeasure(request),
  };
  return runFresh(request, round, control);
}

/**
 * A worktree's packages may be links to another tree's code. Mending those would write in the user's
 * worktree, so the checks run in a copy of it, unless unasked runs are held back.
 */
async function choosePlace(
  { fresh, store, checks }: GateRequest,
  planner: PlannerSource,
): Promise<{ where: Where; noAnswer?: NoAnswer }> {
  if (fresh) return { where: 'fresh' };
  const { root, gitDir, commonDir } = store.repository;
  if (gitDir === commonDir || !(await isLinkedElsewhere(root))) return { where: 'in-place' };
  const noAnswer = await (await planner()).whyHeldBack(checks);
  return { where: noAnswer ? 'in-place' : 'stand-in', noAnswer };
}
