// The runs that nobody asked for: one check, in a fresh checkout of the baseline with some files
// laid over it. A run that is left out says why.
import type { FileState } from '../contract/dispatch.ts';
import { messageOf } from '../contract/errors.ts';
import { VERSION } from '../contract/version.ts';
import { statesAfter } from '../git/changes.ts';
import { ifWritable, stateFolder, writeRecord } from '../store/files.ts';
import { textIfFile } from '../system/files.ts';
import { digest } from '../text/digest.ts';
import { parseJsonObject } from '../text/json.ts';
import { type Drift, driftOf } from './checkout/drift.ts';
import { uncoveredVariables } from './checkout/variables.ts';
import { runFresh } from './fresh.ts';
import { type GateRequest, ownWork } from './request.ts';
import { type CheckRun, hasTimeFor, type NoAnswer, type Run, type RunControl } from './run.ts';
import type { NamedCheck } from './select.ts';

export interface TrialRequest {
  check: NamedCheck;
  /** Whose code is tested. The baseline's needs the baseline's packages too. */
  code: 'baseline' | 'work';
  overlay: FileState[];
  /** The same check's run on the work, which tells how long this one will take. */
  earlier: CheckRun;
}

export async function runTrial(
  request: GateRequest,
  { check, code, overlay, earlier }: TrialRequest,
  control: RunControl,
): Promise<Run> {
  const notRun = (reason: NoAnswer): Run => ({ kind: 'not-run', reason });
  const held = await whyHeldBack(request, [check]);
  if (held) return notRun(held);
  const drift: Drift | undefined = code === 'baseline' ? await driftOf(request) : undefined;
  if (drift?.replaced.length) return notRun({ why: 'drift', paths: drift.replaced });
  const ran = (run: CheckRun): Run => ({ kind: 'ran', run, gained: drift?.extended ?? [] });

  const { repository } = request.store;
  const key = digest(
    JSON.stringify([VERSION, repository.root, request.reuseSince, check, overlay]),
  );
  const file = stateFolder(repository, 'passes', `${key}.json`);
  // That the work's own pass was reused shows that nothing outside the overlay has changed either.
  const stored = earlier.reused
    ? parseJsonObject<{ version: number; run: CheckRun }>(textIfFile(file))
    : undefined;
  if (stored?.version === 1 && stored.run) return ran(stored.run);
  if (!hasTimeFor(earlier, control)) return notRun({ why: 'no-time' });

  let run: CheckRun;
  try {
    run = (await runFresh(request, { overlay, checks: [check], isAsked: false }, control)).runs[0]!;
  } catch (error) {
    return notRun({ why: 'no-checkout', cause: messageOf(error) });
  }
  if (run.name !== check.name || run.result === 'timed-out' || run.inconclusive) {
    return notRun({ why: 'fails-there', run });
  }
  if (run.result === 'pass' && request.reuseSince !== undefined) {
    const pass = { version: 1, run } as const;
    ifWritable(() => writeRecord(file, pass));
  }
  return ran(run);
}

/** For `init --try`: the same runs, each with the reason why a fresh checkout cannot repeat it. */
export async function tryInCheckout(
  request: GateRequest,
  runs: CheckRun[],
  control: RunControl,
): Promise<CheckRun[]> {
  const overlay = statesAfter(ownWork(request));
  const tried: CheckRun[] = [];
  for (const earlier of runs) {
    const check = request.checks.find(
      ({ name, fresh }) => name === earlier.name && fresh !== false,
    );
    let noAnswer = check && (await whyHeldBack(request, [check]));
    if (check && !noAnswer && earlier.result === 'pass') {
      const there = await runTrial(request, { check, code: 'work', overlay, earlier }, control);
      if (there.kind === 'not-run') noAnswer = there.reason;
      else if (there.run.result !== 'pass') noAnswer = { why: 'fails-there', run: there.run };
    }
    tried.push({ ...earlier, noAnswer });
  }
  return tried;
}

/** Why some checks must not run unasked, if they must not. */
export async function whyHeldBack(
  { store, config, before, fresh }: GateRequest,
  checks: NamedCheck[],
): Promise<NoAnswer | undefined> {
  const barred = checks.find((check) => check.fresh === false);
  if (barred) return { why: 'not-fresh', check: barred.name };
  const source = fresh?.packagesFrom ?? store.repository;
  const names = await uncoveredVariables(store.repository, config, {
    source,
    base: before.top.head,
  });
  return names.length ? { why: 'variables', names } : undefined;
}

/** One check's runs. Each is absent if it was not needed, or gave no result. */
export interface Trial {
  /** The gate's own run of the check. */
  onWork: CheckRun;
  /** One version's tests on the other's code. */
  crossed?: CheckRun;
  /** The same tests on their own code, in the same kind of checkout. Only after a failure. */
  control?: CheckRun;
  /** The new tests on the new code, for as many files as `crossed` ran. */
  counted?: CheckRun;
  /** Why these runs do not settle the question, if the cause lies in the checkout. */
  noAnswer?: NoAnswer;
}

export interface Trials {
  oldTests: Trial[];
  proof: Trial[];
}
