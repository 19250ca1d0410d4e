// Runs a job's worker or reviewer until there is a graded return. It tries the role's models in
// order, and gives an agent one chance to mend its report.
import type { RunControl } from '../checks/run.ts';
import { configuredChecks } from '../checks/select.ts';
import type { EngineAnswer, EngineFailure, EngineRequest } from '../contract/engine.ts';
import type { Evidence } from '../contract/job-result.ts';
import { hostAgents } from '../hosts/agents.ts';
import { engineOf } from '../hosts/engines.ts';
import { refuseOversize } from '../text/read-text.ts';
import { diagnose, timed } from './artifacts.ts';
import type { Job, Workspace } from './job.ts';
import type { Role } from './plan.ts';
import { resetWorkspace } from './reset.ts';
import { Blocked } from './status.ts';
import { WorkspaceGrader, type WorkspaceGrade } from './workspace-grader.ts';

interface GradedRun extends WorkspaceGrade {
  answer: EngineAnswer;
}

const EVENTS = {
  worker: ['worker.started', 'worker.completed'],
  reviewer: ['review.started', 'review.completed'],
} as const;

export class AgentRunner {
  readonly trace: Evidence['selection_trace'] = [];
  readonly #job: Job;
  readonly #workspace: Workspace;
  readonly #control: RunControl;
  readonly #attempts = { worker: 0, reviewer: 0 };
  /** The variables that are set or unset for the engine, in a workspace of our own. */
  #env: NodeJS.ProcessEnv = {};
  /** The worker's grader, until the worker's last return has been graded. */
  #ungraded: WorkspaceGrader | undefined;

  constructor(job: Job, workspace: Workspace, control: RunControl) {
    this.#job = job;
    this.#workspace = workspace;
    this.#control = control;
  }

  /** Tries each model in turn, until one answers. */
  async run(role: Role, prompt: string): Promise<GradedRun> {
    const job = this.#job;
    const { models, seconds, tools } = job.plan.castings[role];
    const checks = configuredChecks(job.plan.config).map(({ run }) => run);
    // A reset before the review would remove the worker's change.
    const canReset = this.#workspace.kind === 'stable' && role === job.plan.role;
    let cause = '';

    for (const [index, model] of models.entries()) {
      const event = { role, attempt: this.#attempts[role] + 1 };
      if (index > 0) {
        const data = { from: models[index - 1]!, to: model, cause };
        job.emit({ ...event, type: 'model.fallback', data });
      }
      job.emit({ ...event, type: 'model.selected', data: { model } });
      const grader = await this.#prepare(role, canReset, model ?? 'default');

      this.trace.push({ role, model, result: 'failed' });
      const request: EngineRequest = {
        ...this.#control,
        jobId: job.id,
        jobFolder: job.artifacts.directory,
        role,
        model,
        prompt,
        seconds,
        tools,
        checks,
        cwd: this.#workspace.root,
        env: this.#env,
        recordFile: job.file('records', `${role}-${index + 1}.jsonl`),
      };
      const first = await this.#attempt(request, grader);
      if ('grade' in first) return this.#mendIfNeeded(first, request, grader);
      cause = first.cause;
      const changedFiles = await grader.salvage();
      // The next model must not start from the failed one's changes.
      if (changedFiles.length && !canReset) break;
    }
    throw engineFailure(cause);
  }

  /** For a worker that ended with no grade: keeps its changes, and names the files. */
  async salvage(): Promise<string[] | undefined> {
    return this.#ungraded?.salvage().catch(() => undefined);
  }

  async #prepare(role: Role, canReset: boolean, model: string): Promise<WorkspaceGrader> {
    const [job, workspace] = [this.#job, this.#workspace];
    if (canReset) {
      this.#env = await timed(job.artifacts, 'workspace', () =>
        resetWorkspace(workspace, job.plan, this.#control),
      );
    }
    const grader = await timed(job.artifacts, 'baseline', () =>
      WorkspaceGrader.begin(job, workspace, role, model),
    );
    if (role === 'worker') this.#ungraded = grader;
    return grader;
  }

  async #mendIfNeeded(
    first: GradedRun,
    request: EngineRequest,
    grader: WorkspaceGrader,
  ): Promise<GradedRun> {
    const { answer, mendRequest: findings } = first;
    const last = findings
      ? await this.#attempt({ ...request, mend: { answer, findings } }, grader)
      : first;
    if (!('grade' in last)) throw engineFailure(last.cause);
    this.#ungraded = undefined;
    return last;
  }

  /** One run, and its grade. */
  async #attempt(
    request: EngineRequest,
    grader: WorkspaceGrader,
  ): Promise<GradedRun | EngineFailure> {
    const job = this.#job;
    const { role, model } = request;
    this.#attempts[role]++;
    const event = { role, attempt: this.#attempts[role] };
    const [started, completed] = EVENTS[role];
    job.emit({ ...event, type: started, data: { model } });
    const engine = await engineOf(job.plan.config);
    const answer = await timed(job.artifacts, role, () => engine.run(request));

    // Another model would not help an engine that cannot start, or one that has used up its time.
    if (answer.kind === 'unavailable') {
      throw new Blocked('setup-failed', 'ENGINE_UNAVAILABLE', answer.cause);
    }
    if (answer.kind === 'timed-out') throw new Blocked('faulted', 'TIMEOUT', answer.cause);
    if (answer.kind !== 'answered') {
      diagnose(job.artifacts, { stage: role, error: answer.cause, output: answer.output });
      job.emit({ ...event, type: completed, data: { status: 'failed' } });
      return answer;
    }

    this.trace.at(-1)!.result = 'answered';
    refuseOversize(Buffer.byteLength(answer.text), 'the return');
    const message = hostAgents.unwrap(answer.text);
    message.cutOff = answer.cutOff ?? message.cutOff;
    const graded = await timed(job.artifacts, 'grade', () => grader.grade(message, this.#control));
    const { status, outcome, gate } = graded.grade;
    job.emit({ ...event, type: completed, data: { status, outcome, gate } });
    return { ...graded, answer };
  }
}

function engineFailure(cause: string): Blocked {
  const message = `the engine failed: ${cause}. The diagnostics have its output`;
  return new Blocked('faulted', 'ENGINE_FAILED', message);
}
