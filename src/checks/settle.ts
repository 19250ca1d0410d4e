// A check that does not pass may be the agent's failure, another writer's, or an old one. Runs in
// fresh checkouts tell which: of the agent's changes alone, and of the baseline.
import { LIMITS } from '../contract/limits.ts';
import { someOf } from '../text/safe-text.ts';
import { compareWithBaseline, whyUnexcused } from './baseline.ts';
import { atFaceValue, type CheckOutcome, hasResult } from './outcome.ts';
import type { Planner } from './planner.ts';
import type { ChangeToCheck, GateRequest } from './request.ts';
import { type CheckRun, reasonOf, type PlannedRun, runIn } from './run.ts';
import { type NamedCheck, withoutRetries } from './select.ts';
import { packagesLacking } from './uninstalled.ts';
import { ownWork, plainBaseline, withChanges } from './versions.ts';

/**
 * Where the first round ran. `stand-in` is a copy of a worktree whose packages lead to another
 * tree.
 */
export type Where = 'in-place' | 'fresh' | 'stand-in';

interface FirstRound {
  request: GateRequest;
  planner: Planner;
  where: Where;
  /** The changed files that the checks themselves write. */
  rewritten: Set<string>;
}

/** One check that did not pass, and the two further runs that can explain why. */
interface Question {
  round: FirstRound;
  check: NamedCheck;
  first: CheckRun;
  runAlone: () => Promise<PlannedRun>;
  runBaseline: () => Promise<PlannedRun>;
}

const UNCLEAR = {
  amongOthers:
    'others have changed this tree too, and a fresh checkout could not tell whose doing it is',
  disowned: 'it passes only without the changes under not_mine, and nothing shows whose they are',
  heldBack: 'its failures may be old ones, and the baseline was not run',
  mislinked: "this worktree's packages lead to another tree, and a copy of it lacks something",
};

export async function settle(round: FirstRound, first: CheckRun): Promise<CheckOutcome> {
  const { request, planner } = round;
  const plain = atFaceValue(first);
  const configured = request.checks.find(({ name }) => name === first.name);
  if (!configured || plain.standing === 'passes' || plain.standing === 'unclear') return plain;

  const lacking =
    round.where === 'in-place' &&
    first.missingProgram &&
    packagesLacking(request.store.repository, configured.cwd);
  if (lacking) {
    const why = `this worktree has no ${lacking}: ${first.missingProgram}`;
    return { standing: 'no-result', first, run: first, why };
  }

  // The failure is known already, so no run is tried twice.
  const check = withoutRetries(configured);
  const work = ownWork(request);
  const question: Question = {
    round,
    check,
    first,
    runAlone: () => planner.run(check, withChanges(work), first),
    runBaseline: () => planner.run(check, plainBaseline(request), first),
  };
  if (first.result === 'fail') return settleFailure(question);
  if (!work.length) return plain;
  if (first.result === 'timed-out') return (await settleHang(question)) ?? plain;
  return request.mayChangeChecks ? plain : settleNoStart(question);
}

async function settleFailure(question: Question): Promise<CheckOutcome> {
  const { round, check, first } = question;
  const { request, where } = round;
  const others = changesOfOthers(round);
  const isShared = others.length > 0 || request.isMergedWithBase === true;
  const unclear = (why: string, planned?: PlannedRun): CheckOutcome => ({
    standing: 'unclear',
    first,
    run: first,
    why,
    noAnswer: reasonOf(planned),
  });

  const alone = isShared ? await question.runAlone() : undefined;
  const run = alone ? runIn(alone) : first;
  if (run?.result === 'pass') {
    const restsOnReport = others.some(({ reason }) => reason === 'disowned');
    return restsOnReport ? unclear(UNCLEAR.disowned) : { standing: 'passes-alone', first, run };
  }
  if (run?.result !== 'fail') return unclear(UNCLEAR.amongOthers, alone);

  const isInCheckout = isShared || where === 'stand-in';
  const needsBaseline =
    check.allow_failing_baseline === true || isInCheckout || first.missingProgram;
  if (request.skipsExplaining && !needsBaseline) return { standing: 'fails', first, run };
  // If the agent changed nothing, the run that failed was of the baseline.
  const baseline: PlannedRun = ownWork(request).length
    ? await question.runBaseline()
    : { kind: 'ran', run, gained: [] };
  const then = runIn(baseline);

  // A wrapper such as make gives a missing runner the status of any failure.
  const { missingProgram } = first;
  if (missingProgram && missingProgram === then?.missingProgram && then.result !== 'pass') {
    return { standing: 'no-result', first, run: first, why: missingProgram };
  }
  const isHeldBack = ['variables', 'not-fresh'].includes(reasonOf(baseline)?.why ?? '');
  // Comparing the run with itself asks whether a baseline with the same failures would excuse it.
  if (check.allow_failing_baseline && isHeldBack && !whyUnexcused(run, run)) {
    return unclear(UNCLEAR.heldBack, baseline);
  }
  // A checkout lacks whatever git ignores, so its failure counts only if the baseline is green there.
  const isGreen = then?.result === 'pass' || (check.allow_failing_baseline && then?.results);
  if (isInCheckout && !isGreen) {
    return unclear(isShared ? UNCLEAR.amongOthers : UNCLEAR.mislinked, baseline);
  }
  return { first, run, ...againstBaseline(run, baseline, check) };
}

/** The changes that the first round tested, and that the agent may not have made. */
function changesOfOthers({ request, where, rewritten }: FirstRound): ChangeToCheck[] {
  return request.changes.filter(({ path, owner, reason }) => {
    if (where !== 'in-place') return reason === 'disowned' && !request.fresh?.carries;
    // With no record, an old uncommitted change was in the tree when the agent ran its own tests.
    const mayBeOthers = owner === 'other' || (owner === 'unknown' && reason !== 'no-record');
    return mayBeOthers && !rewritten.has(path);
  });
}

function againstBaseline(
  run: CheckRun,
  baseline: PlannedRun,
  check: NamedCheck,
): Pick<CheckOutcome, 'standing' | 'atBaseline' | 'noAnswer'> {
  if (baseline.kind === 'not-run') return { standing: 'fails', noAnswer: baseline.reason };
  if (baseline.run.result === 'not-started') return { standing: 'fails' };
  const atBaseline = compareWithBaseline(run, baseline.run);
  const isAllOld = baseline.run.result === 'fail' && !atBaseline.newFailures.length;
  if (!check.allow_failing_baseline || !isAllOld) return { standing: 'fails', atBaseline };

  const unexcused = baseline.gained.length
    ? `the baseline ran with what the work installed or built, as ${someOf(baseline.gained)} shows`
    : whyUnexcused(run, baseline.run);
  const standing = unexcused ? 'fails' : 'fails-as-before';
  return { standing, atBaseline: { ...atBaseline, unexcused } };
}

/** A check that cannot start is the agent's failure only if it starts at the baseline. */
async function settleNoStart({
  round,
  first,
  runAlone,
  runBaseline,
}: Question): Promise<CheckOutcome> {
  const own = round.where === 'in-place' ? runIn(await runAlone()) : first;
  const then = own?.result === 'not-started' ? runIn(await runBaseline()) : undefined;
  return hasResult(then) ? { standing: 'no-longer-starts', first, run: first } : atFaceValue(first);
}

/** Nothing unless the hang is shown to be the agent's. */
async function settleHang({ round, check, first }: Question): Promise<CheckOutcome | undefined> {
  const { request, planner } = round;
  if (!first.isOverLimit || request.skipsExplaining) return undefined;
  const halved = { ...check, timeout_seconds: (check.timeout_seconds ?? LIMITS.checkSeconds) / 2 };
  const estimate = { ...first, durationMs: first.durationMs / 2 };
  const then = runIn(await planner.run(halved, plainBaseline(request), estimate));
  if (!hasResult(then)) return undefined;

  // The baseline may have ended early for lack of an ignored file, or another writer may be the cause.
  if (then?.result === 'fail' || changesOfOthers(round).length || request.isMergedWithBase) {
    const reason = reasonOf(await planner.run(check, withChanges(ownWork(request)), first));
    if (reason?.why !== 'fails-there' || !reason.run.isOverLimit) return undefined;
  }
  return { standing: 'hangs', first, run: first };
}
