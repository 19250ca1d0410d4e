// Makes sure that a check tests the code of the tree that it runs in, and not another tree's.
import { mayRunTests } from '../ecosystems/commands.ts';
import type { TreeUnderTest } from '../ecosystems/ecosystem.ts';
import { ECOSYSTEMS } from '../ecosystems/index.ts';
import { gitFiles } from '../git/list-files.ts';
import type { CheckRun } from './run.ts';
import { launchOf, type NamedCheck } from './select.ts';

const GUARDS = ECOSYSTEMS.flatMap(({ ownCode }) => ownCode ?? []);

/** The variables that make a check import this tree's code. */
export function ownCodeVariables(tree: TreeUnderTest, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const variables = {};
  if (!tree.others.length) return variables;
  for (const guard of GUARDS) Object.assign(variables, guard.variablesFor?.(tree, env));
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
async function whyForeign(tree: TreeUnderTest, check: NamedCheck): Promise<string | undefined> {
  const { root, others } = tree;
  if (!others.length || !mayRunTests(check.run)) return undefined;
  const launch = launchOf(check, root);
  for (const guard of GUARDS) {
    const reason = await guard.whyForeign?.(tree, launch, gitFiles);
    if (reason) return reason;
  }
  return undefined;
}

/** Sets `testsOtherCode`: a run of another tree's code shows nothing, whether it passed or failed. */
export function markForeignRuns(
  runs: CheckRun[],
  checks: NamedCheck[],
  tree: TreeUnderTest,
): Promise<CheckRun[]> {
  return Promise.all(
    runs.map(async (run, at) => ({
      ...run,
      testsOtherCode: await whyForeign(tree, checks[at]!),
    })),
  );
}
