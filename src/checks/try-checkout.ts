// For `init --try`: finds out whether the checks that pass in the user's tree pass in a fresh checkout.
import { keepAsFirstRun } from './last-run.ts';
import type { CheckOutcome } from './outcome.ts';
import type { Planner } from './planner.ts';
import type { GateRequest } from './request.ts';
import type { NoAnswer } from './run.ts';
import { countedIn } from './test-ids.ts';
import { ownWork, withChanges } from './versions.ts';

/** Adds to each outcome why a checkout cannot repeat it. Also stores the results of each pass. */
export async function tryInCheckouts(
  request: GateRequest,
  planner: Planner,
  outcomes: CheckOutcome[],
): Promise<CheckOutcome[]> {
  const tried: CheckOutcome[] = [];
  for (const outcome of outcomes) {
    tried.push({ ...outcome, noAnswer: await whyNotRepeatable(request, planner, outcome) });
    const check = request.checks.find(({ name }) => name === outcome.run.name);
    const results = outcome.standing === 'passes' && countedIn(outcome.run);
    if (check && results) keepAsFirstRun(request, check, results);
  }
  return tried;
}

async function whyNotRepeatable(
  request: GateRequest,
  planner: Planner,
  { run }: CheckOutcome,
): Promise<NoAnswer | undefined> {
  const check = request.checks.find(({ name, fresh }) => name === run.name && fresh !== false);
  if (!check) return undefined;
  if (run.result !== 'pass') return planner.whyHeldBack([check]);
  const inCheckout = await planner.run(check, withChanges(ownWork(request)), run);
  if (inCheckout.kind === 'not-run') return inCheckout.reason;
  return inCheckout.run.result === 'pass' ? undefined : { why: 'fails-there', run: inCheckout.run };
}
