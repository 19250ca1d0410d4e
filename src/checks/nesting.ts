// A check that starts the checks would wait for its own lock, or start itself without end.
import { ReturnslipError } from '../contract/errors.ts';

/** Lists, one a line, the trees whose checks started this process. */
const VARIABLE = 'RETURNSLIP_CHECKING';

/**
 * A project's tests may grade other repositories. A chain this long is a loop through fresh
 * checkouts.
 */
const DEEPEST = 3;

const REMEDY = "Make the check's command run the tests themselves";

function enclosingTrees(): string[] {
  return process.env[VARIABLE]?.split('\n') ?? [];
}

export function markAsCheckIn(root: string): NodeJS.ProcessEnv {
  return { [VARIABLE]: [...enclosingTrees(), root].join('\n') };
}

export function refuseInsideCheck(root: string): void {
  const trees = enclosingTrees();
  if (trees.includes(root) || trees.length >= DEEPEST) {
    throw new ReturnslipError('config', `${refusalIn(trees.at(-1)!)}. ${REMEDY}.`);
  }
}

function refusalIn(root: string): string {
  return `a check in ${root} calls returnslip to run the checks`;
}

/** Why a check in `root` gave no result, if this line of its output is the refusal. */
export function nestingShownBy(line: string, root: string): string | undefined {
  return line.includes(refusalIn(root))
    ? `it calls returnslip to run the checks. ${REMEDY}`
    : undefined;
}
