// Makes sure that a check tests the code of the tree that it runs in, and not another tree's.
import path from 'node:path';
import { mayRunTests } from '../ecosystems/commands.ts';
import type { TreeUnderTest as Checkout } from '../ecosystems/ecosystem.ts';
import { ECOSYSTEMS } from '../ecosystems/index.ts';
import { gitFiles } from '../git/list-files.ts';
import type { CheckRun } from './run.ts';
import type { NamedCheck } from './select.ts';

export type { Checkout };

const GUARDS = ECOSYSTEMS.flatMap(({ ownCode }) => ownCode ?? []);

/** The variables that make a check import this tree's code. */
export function pointingAt(checkout: Checkout, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const variables = {};
  if (!checkout.others.length) return variables;
  for (const guard of GUARDS) Object.assign(variables, guard.variablesFor?.(checkout, env));
  return variables;
}

/** Whether the tree's installed packages lead to another tree's code. */
export async function isLinkedElsewhere(root: string): Promise<boolean> {
  for (const guard of GUARDS) {
    if (await guard.isLinkedElsewhere?.(root, gitFiles)) return true;
  }
  return false;
}

/** Why a check cannot be made to test this tree's code, if it cannot. */
export async function whyForeign(
  checkout: Checkout,
  check: NamedCheck,
): Promise<string | undefined> {
  const { root, others } = checkout;
  if (!others.length || !mayRunTests(check.run)) return undefined;
  const launch = { run: check.run, root, cwd: path.resolve(root, check.cwd ?? '.') };
  for (const guard of GUARDS) {
    const reason = await guard.whyForeign?.(checkout, launch, gitFiles);
    if (reason) return reason;
  }
  return undefined;
}

/** A run of another tree's code shows nothing, whether it passed or failed. */
export function doubtForeign(
  runs: CheckRun[],
  checks: NamedCheck[],
  checkout: Checkout,
): Promise<CheckRun[]> {
  return Promise.all(
    runs.map(async (run, at) => ({
      ...run,
      testsOtherCode: await whyForeign(checkout, checks[at]!),
    })),
  );
}
