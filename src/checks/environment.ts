// The variables that are set or unset for a check. Its command is never changed.
import path from 'node:path';
import { mayRunTests } from '../ecosystems/commands.ts';
import { ECOSYSTEMS } from '../ecosystems/index.ts';
import type { CheckRun, Place } from './run.ts';
import type { NamedCheck } from './select.ts';

const LISTINGS = ECOSYSTEMS.flatMap(({ listing }) => listing ?? []);

export function environmentFor(baseCommit: string | null): NodeJS.ProcessEnv {
  const silencers = LISTINGS.flatMap((listing) => listing.silencers ?? []);
  const unset = Object.fromEntries(silencers.map((name) => [name, undefined]));
  return { ...unset, RETURNSLIP_BASE: baseCommit ?? '' };
}

/** The same place, with the variables that ask test runners to name the tests that pass. */
export async function withTestsListed(place: Place, check: NamedCheck): Promise<Place> {
  if (!mayRunTests(check.run)) return place;
  const { root } = place;
  const env = { ...place.env };
  const launch = { run: check.run, root, cwd: path.resolve(root, check.cwd ?? '.'), env };
  for (const listing of LISTINGS) Object.assign(env, await listing.variablesFor?.(launch));
  return { ...place, env };
}

/** Whether a runner failed because it does not take a variable that `withTestsListed` added. */
export function refusedListing({ log }: CheckRun): boolean {
  return LISTINGS.some(({ refusal }) => refusal !== undefined && log.includes(refusal));
}
