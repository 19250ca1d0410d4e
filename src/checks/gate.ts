// Runs the checks on the work, and settles what their first round leaves in doubt.
import { statesAfter } from '../git/changes.ts';
import { withTreeLock } from '../store/tree-lock.ts';
import { sweepScratch } from '../system/scratch.ts';
import { runInPlace } from './in-place.ts';
import { refuseInsideCheck } from './nesting.ts';
import { isLinkedElsewhere } from './own-code.ts';
import { type GateRequest, ownWork, type Round } from './request.ts';
import type { CheckRun, RunControl } from './run.ts';
import type { Where } from './settle.ts';

export interface GateRun extends Round {
  gate: 'pass' | 'fail' | 'unchecked';
}

export async function runGate(request: GateRequest, control: RunControl): Promise<GateRun> {
  refuseInsideCheck(request.store.repository.root);
  sweepScratch();
  const { fresh, isOutsideGit, store, reread } = request;
  if (fresh || isOutsideGit) return runAndSettle(request, control);
  return withTreeLock(store.repository, control.signal, async (hasWaited) =>
    runAndSettle(hasWaited ? { ...request, now: await reread() } : request, control),
  );
}

async function runAndSettle(request: GateRequest, control: RunControl): Promise<GateRun> {
  const [where, round] = await firstRound(request, control);
  const isSettled = request.isOutsideGit || round.runs.every(({ result }) => result === 'pass');
  const runs = isSettled
    ? round.runs
    : await (await import('./settle.ts')).settle(request, where, round, control);
  return { ...round, runs, gate: gateOf(runs) };
}

async function firstRound(request: GateRequest, control: RunControl): Promise<[Where, Round]> {
  const { fresh, store, checks } = request;
  const { root, gitDir, commonDir } = store.repository;
  // Mending the links would write in the agent's worktree, so its checks run in a copy.
  const isMislinked = !fresh && gitDir !== commonDir && (await isLinkedElsewhere(root));
  if (!fresh && !isMislinked) return ['in-place', await runInPlace(request, control)];

  const noAnswer = fresh
    ? undefined
    : await (await import('./trial.ts')).whyHeldBack(request, checks);
  if (noAnswer) {
    const round = await runInPlace(request, control);
    const inconclusive = "this worktree's packages lead to another tree";
    return [
      'in-place',
      { ...round, runs: round.runs.map((run) => ({ ...run, inconclusive, noAnswer })) },
    ];
  }
  const { runFresh } = await import('./fresh.ts');
  const overlay = statesAfter(ownWork(request));
  const round = await runFresh(request, { overlay, checks, isAsked: fresh !== undefined }, control);
  return [fresh ? 'fresh' : 'stand-in', round];
}

function gateOf(runs: CheckRun[]): GateRun['gate'] {
  const results = runs.map(({ result, inconclusive }) => (inconclusive ? 'unknown' : result));
  if (results.includes('fail')) return 'fail';
  return results.every((result) => result === 'pass') ? 'pass' : 'unchecked';
}
