// A job's steps: the worker, and then any review.
import { mkdirSync, writeFileSync } from 'node:fs';
import type { RunControl } from '../checks/run.ts';
import type { EngineAnswer } from '../contract/engine.ts';
import { clip } from '../text/safe-text.ts';
import { AgentRunner } from './agent-runner.ts';
import { fingerprintOfPatch } from './artifacts.ts';
import type { Job, Workspace } from './job.ts';
import { blockerOf, noProgress, type Progress } from './progress.ts';
import { reviewerPrompt, workerPrompt } from './prompts.ts';
import { reviewOf } from './review.ts';
import { NEEDS_REVIEW } from './status.ts';

/** Never rejects. Whatever goes wrong is a blocker. */
export async function runWorkflow(
  job: Job,
  workspace: Workspace,
  control: RunControl,
): Promise<Progress> {
  const { plan, artifacts } = job;
  const runner = new AgentRunner(job, workspace, control);
  let progress: Progress = { ...noProgress(), trace: runner.trace };

  async function work(): Promise<EngineAnswer> {
    const { answer, ...graded } = await runner.run('worker', workerPrompt(plan));
    writeFileSync(artifacts.report, answer.text);
    const vouched = plan.brief.allow_no_changes === true && graded.checks.length > 0;
    progress = {
      ...progress,
      ...graded,
      report: graded.grade.report ?? undefined,
      vouched,
      summary: accountIn(answer.text),
    };
    return answer;
  }

  /** In a job with the role `reviewer` there is no worker, and the review is the job's report. */
  async function review(worker?: EngineAnswer): Promise<void> {
    const candidate = {
      base: workspace.base,
      fingerprint: fingerprintOfPatch(artifacts),
      record: worker?.record,
    };
    const prompt = reviewerPrompt(plan, progress, candidate);
    const { answer, grade, blockers: faults } = await runner.run('reviewer', prompt);
    const report = grade.report ?? undefined;
    writeFileSync(worker ? job.file('review.md') : artifacts.report, answer.text);

    const { blockers, ...decision } = reviewOf(plan, report, faults);
    const workersBlockers = decision.verdict === 'approved' ? [] : progress.blockers;
    progress = { ...progress, review: decision, blockers: [...blockers, ...workersBlockers] };
    if (worker) return;
    progress = {
      ...progress,
      report,
      vouched: decision.verdict === 'approved',
      summary: accountIn(answer.text),
    };
  }

  try {
    mkdirSync(job.file('records'), { recursive: true });
    const worker = plan.role === 'worker' ? await work() : undefined;
    const isWorthReviewing =
      progress.blockers.every(({ code }) => code === NEEDS_REVIEW) &&
      progress.checks.every(({ passed }) => passed);
    if (!worker || (plan.request.review && isWorthReviewing)) await review(worker);
  } catch (error) {
    const hasAnswer = runner.trace.some(({ result }) => result === 'answered');
    progress.blockers.push(blockerOf(error, hasAnswer));
    progress.changedFiles = (await runner.salvage()) ?? progress.changedFiles;
  }
  return progress;
}

/** The agent's own account: the bullets that follow its report's code block. */
function accountIn(text: string): string {
  const end = text.lastIndexOf('```');
  return end < 0 ? '' : clip(text.slice(end + 3).trim(), 4000);
}
