// The variables that are set or unset for a check. Its command is never changed.
import { mayRunTests } from '../ecosystems/commands.ts';
import type { TreeUnderTest } from '../ecosystems/ecosystem.ts';
import { ECOSYSTEMS } from '../ecosystems/index.ts';
import { ownCodeVariables } from './own-code.ts';
import type { GateRequest } from './request.ts';
import type { CheckRun, CheckPlace } from './run.ts';
import { launchOf, type NamedCheck } from './select.ts';

const LISTINGS = ECOSYSTEMS.flatMap(({ listing }) => listing ?? []);

/** `isolated` has the variables that a fresh checkout has set already. */
export function environmentFor(
  { before }: GateRequest,
  tree: TreeUnderTest,
  isolated: NodeJS.ProcessEnv = {},
): NodeJS.ProcessEnv {
  const silencers = LISTINGS.flatMap((listing) => listing.silencers ?? []);
  const unset = Object.fromEntries(silencers.map((name) => [name, undefined]));
  return { ...unset, RETURNSLIP_BASE: before.top.head ?? '', ...ownCodeVariables(tree, isolated) };
}

/** The same place, with the variables that ask test runners to name the tests that pass. */
export async function withTestsListed(place: CheckPlace, check: NamedCheck): Promise<CheckPlace> {
  if (!mayRunTests(check.run)) return place;
  const env = { ...place.env };
  const launch = { ...launchOf(check, place.root), env };
  for (const listing of LISTINGS) Object.assign(env, await listing.variablesFor?.(launch));
  return { ...place, env };
}

/** Whether a runner failed because it does not take a variable that `withTestsListed` added. */
export function refusedListing({ log }: CheckRun): boolean {
  return LISTINGS.some(({ refusal }) => refusal !== undefined && log.includes(refusal));
}
