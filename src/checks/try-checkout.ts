// For `init --try`: can a fresh checkout repeat what the checks did in the user's own tree?
import type { CheckOutcome } from './outcome.ts';
import type { Planner } from './planner.ts';
import type { GateRequest } from './request.ts';
import type { NoAnswer } from './run.ts';
import { ownWork, withChanges } from './versions.ts';

export async function whyNotRepeatable(
  request: GateRequest,
  planner: Planner,
  { run }: CheckOutcome,
): Promise<NoAnswer | undefined> {
  const check = request.checks.find(({ name, fresh }) => name === run.name && fresh !== false);
  if (!check) return undefined;
  if (run.result !== 'pass') return planner.whyHeldBack([check]);
  const there = await planner.run(check, withChanges(ownWork(request)), run);
  if (there.kind === 'not-run') return there.reason;
  return there.run.result === 'pass' ? undefined : { why: 'fails-there', run: there.run };
}
