// Finds a package's type check, linter and format check by what its scripts run.
import type { Part } from '../part.ts';
import {
  analyserOf,
  isBuildMode,
  isUnfit,
  onlyChecks,
  readOnlyForm,
  subjectOf,
} from './analysers.ts';
import type { Step } from './calls.ts';
import { dependenciesOf, managerOf, MANAGERS, workspaceGlobs } from './manifest.ts';
import type { Proposal } from './propose-tests.ts';
import { type Task, tasksOf } from './tasks.ts';

/** Under such a name a script is a check even if it runs tools that are not known here. */
const USUAL_NAME = /^(?:lint|type-?check|(?:check|lint|test)[:-]types?|types?[:-]check)$/;
/** Steps that a check may need first. They write only what git ignores. */
const PREPARES =
  /^(?:echo|svelte-kit sync|astro sync|nux[it] prepare|(?:next|react-router) typegen)\b/;
/** Hooks such as `prelint` (but not `prettier`), and scripts for a part of the files only. */
const NO_CHECK = /^(?:pre|post)(?!ttier)|staged|changed|diff|report/;
/** `tsc` cannot read these frameworks' components. */
const NEEDS_OWN_TYPE_CHECKER = ['vue', 'nuxt', 'svelte', 'astro'];

interface Context {
  /** The steps that other checks run already. */
  done: Step[];
  /** The package is a member of a workspace. */
  isMember: boolean;
}

export function analysisChecks(part: Part, parts: Part[], context: Context): Proposal[] {
  const tasks = tasksOf(part, parts).filter(({ name }) => !NO_CHECK.test(name));
  const done = [...context.done];
  const proposals: Proposal[] = [];
  const propose = ({ name, run, steps }: Task): void => {
    const isTaken = proposals.some(({ check }) => check.name === name);
    const checkName = isTaken ? `${name}-${proposals.length}` : name.replace(/\W+/g, '-');
    proposals.push({ check: { name: checkName, run }, steps });
    done.push(...steps);
  };

  for (const task of tasks.filter(isCheck).sort((a, b) => rankOf(b) - rankOf(a))) {
    const known = task.steps.filter(analyserOf);
    const isRepeat = (step: Step): boolean => isCovered(step, done);
    // No other check can stand in for an unknown tool, so its script may repeat the known ones.
    const hasUnknownTool = task.steps.some((step) => isUnknown(step) && !isRepeat(step));
    if (hasUnknownTool || (known.length && !known.some(isRepeat))) propose(task);
  }
  if (context.isMember) return proposals;

  // Any other tool is in a script that also writes, watches or does more, so it is called directly.
  const ownSteps = tasks.flatMap(({ steps }) => steps).filter((step) => step.part === part);
  const checksTypes = [...done, ...ownSteps].some((step) => analyserOf(step)?.kind === 'typecheck');
  if (!checksTypes && suitsPlainTsc(part)) ownSteps.push({ words: ['tsc'], part, through: [] });
  for (const step of ownSteps.sort((a, b) => Number(onlyChecks(b)) - Number(onlyChecks(a)))) {
    const words = readOnlyForm(step);
    const isProposed = done.some((other) => analyserOf(other) === analyserOf(step));
    if (!words || isProposed || words.some((word) => /["$`\\]/.test(word))) continue;
    const run = [MANAGERS[managerOf(part)].exec, ...words.map(quoted)].join(' ');
    propose({ name: analyserOf(step)!.kind, run, steps: [{ ...step, words }] });
  }
  return proposals;
}

/** At the top of a workspace, `tsconfig.json` is usually only a base for the members' files. */
function suitsPlainTsc(part: Part): boolean {
  return (
    part.has('tsconfig.json') &&
    part.upwards.some((each) => each.has('node_modules/typescript')) &&
    !workspaceGlobs(part).length &&
    !dependenciesOf(part).some((name) => NEEDS_OWN_TYPE_CHECKER.includes(name))
  );
}

function isCheck({ name, steps }: Task): boolean {
  if (steps.some(isUnfit)) return false;
  const isChecking = (step: Step): boolean =>
    onlyChecks(step) || PREPARES.test(step.words.join(' '));
  return USUAL_NAME.test(name) || steps.every(isChecking);
}

/** The usual names come first, and then the scripts that do most. */
function rankOf({ name, steps }: Task): number {
  return (USUAL_NAME.test(name) ? 1e6 : 0) + steps.length;
}

function isUnknown(step: Step): boolean {
  return !analyserOf(step) && !PREPARES.test(step.words.join(' '));
}

function isCovered(step: Step, done: Step[]): boolean {
  const analyser = analyserOf(step);
  return done.some((other) => {
    const isSamePart = other.part === step.part;
    if (!analyser) return isSamePart && other.words.join(' ') === step.words.join(' ');
    if (analyserOf(other)?.package !== analyser.package) return false;
    if (isSamePart) {
      // `biome check` includes the format, which `biome lint` does not.
      const isSameKind =
        analyserOf(other) === analyser || /^(?:check|ci)$/.test(other.words[1] ?? '');
      return isSameKind && subjectOf(other) === subjectOf(step);
    }
    // A linter at the top of a workspace reads the members too, but each has types of its own.
    const reachesMembers = analyser.kind !== 'typecheck' || isBuildMode(other);
    return reachesMembers && step.part.isInside(other.part);
  });
}

function quoted(word: string): string {
  return /^[\w@./:=,-]+$/.test(word) ? word : `"${word}"`;
}
