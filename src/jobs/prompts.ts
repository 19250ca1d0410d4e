// The prompts of a job's agents.
import { configuredChecks } from '../checks/select.ts';
import type { EngineAnswer } from '../contract/engine.ts';
import { fencedBrief, withContract } from '../hosts/contract-text.ts';
import { clip, safeLine, someOf } from '../text/safe-text.ts';
import type { Plan } from './plan.ts';
import type { Progress } from './progress.ts';
import { reviewBrief } from './review.ts';

/** The work that is to be reviewed. */
interface Candidate {
  base: string | null;
  fingerprint: string | null;
  record?: EngineAnswer['record'];
}

/** How much of a worker's objective its reviewer is shown. */
const LONGEST_OBJECTIVE = 8000;

export function workerPrompt({ request, references, config, brief }: Plan): string {
  const checks = configuredChecks(config).map(
    ({ name, run, cwd }) => `- ${name}: \`${run}\`${cwd ? `, in ${cwd}` : ''}`,
  );
  return withContract(
    paragraphs(
      request.objective,
      referTo(references),
      'Work in the current folder, and leave your changes uncommitted: they are delivered as a patch.',
      checks.length > 0 &&
        `Before you report, run the project's checks with \`returnslip run-checks\`, or one of them by adding its name:\n${checks.join('\n')}`,
      'Use your bullets to say what you did. List any pages that you relied on under `sources`.',
      fencedBrief(brief),
    ),
  );
}

/** Leaves out the worker's prose and its patch, so that the reviewer looks for itself. */
export function reviewerPrompt(
  plan: Plan,
  { changedFiles, checks, report, grade }: Progress,
  candidate: Candidate,
): string {
  const { base, fingerprint, record } = candidate;
  const tests = checks.map(({ check, passed }) => `${check} ${passed ? 'passed' : 'failed'}`);
  const doubts = grade?.findings.filter(({ next }) => next === 'review').slice(0, 10) ?? [];
  const { objective } = plan.request;
  const shownObjective = plan.role === 'reviewer' ? objective : clip(objective, LONGEST_OBJECTIVE);
  const facts = [
    base && `Base revision: ${base}`,
    fingerprint && `Candidate fingerprint: ${fingerprint}`,
    changedFiles.length > 0 && `Changed files: ${someOf(changedFiles, 50)}`,
    tests.length > 0 && `Checks, as returnslip ran them: ${someOf(tests, 20)}`,
    ...doubts.map(({ found }) => `returnslip asks you to look at this: ${clip(found, 400)}`),
    report?.risks?.length && `Risks that the worker named: ${someOf(report.risks, 10)}`,
    record && `Execution record: session ${record.session}, in ${record.file}`,
  ].flatMap((line) => (line ? `- ${safeLine(line)}` : []));
  return withContract(
    paragraphs(
      'You are a reviewer. Inspect the current folder yourself, with `git status` and `git diff`, and change nothing in it.',
      `The objective:\n\n${shownObjective}`,
      facts.join('\n'),
      record &&
        'What was run and then removed shows only in the execution record, so read that too.',
      referTo(plan.references),
      fencedBrief(reviewBrief(plan)),
      'After `counts`, add `criteria`: a list of `{id, result, evidence}`, with each id of the brief once. ' +
        '`result` is PASS, FAIL or INCONCLUSIVE. Name an INCONCLUSIVE id in a `not-done` problem. ' +
        '`verdict` is `complete` only if all passed, and else `partial`. Your file lists are empty.',
    ),
  );
}

function referTo(references: string[]): string | false {
  return (
    references.length > 0 &&
    `Open these first:\n${references.map((file) => `- ${safeLine(file)}`).join('\n')}`
  );
}

function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}
