// Holds the baseline of one agent of a job, and has its returns graded like any dispatch's.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { gradeReturn } from '../api/grade-return.ts';
import type { PatchTarget } from '../checks/request.ts';
import type { RunControl } from '../checks/run.ts';
import type { AgentMessage } from '../contract/agent.ts';
import type { Grade } from '../contract/grade.ts';
import type { JobResult } from '../contract/job-result.ts';
import type { Ownership } from '../contract/owner.ts';
import type { Snapshot } from '../contract/snapshot.ts';
import { baselineOfFolder, takeBaseline } from '../dispatch/record.ts';
import { type Change, changesBetween, isDiffable, pathsOf, statesAfter } from '../git/changes.ts';
import type { ObjectStore } from '../git/objects.ts';
import { makePatch } from '../git/patch.ts';
import { openRepository, type Repository } from '../git/repository.ts';
import { snapshotOfCommit } from '../git/snapshot.ts';
import { hostAgents } from '../hosts/agents.ts';
import { readSubject, type Subject } from '../observe/subject.ts';
import { formatMendRequest } from '../render/notices.ts';
import { isLitter } from '../rules/generated.ts';
import { type Dispatch, readDispatch } from '../store/dispatch.ts';
import { keptObjects } from '../store/files.ts';
import { Log } from '../store/log.ts';
import { randomName } from '../system/random-name.ts';
import { someOf } from '../text/safe-text.ts';
import { blockersOf, checksOf } from './blockers.ts';
import type { Job, Workspace } from './job.ts';
import type { Role } from './plan.ts';
import { reviewBrief } from './review.ts';
import type { Blocker } from './status.ts';

export interface WorkspaceGrade {
  blockers: Blocker[];
  checks: JobResult['checks'];
  changedFiles: string[];
  grade: Grade;
  /** The findings, worded for the agent. Set only if it could mend its return. */
  mendRequest?: string;
}

export class WorkspaceGrader {
  readonly #job: Job;
  readonly #workspace: Workspace;
  readonly #role: Role;
  readonly #store: ObjectStore;
  readonly #log: Log;

  private constructor(job: Job, workspace: Workspace, role: Role, repository: Repository) {
    // The dispatch is kept with the job, as a workspace's own `.git` goes with the next reset.
    const caller = { ...repository, commonDir: job.commonDir };
    this.#job = job;
    this.#workspace = workspace;
    this.#role = role;
    this.#store = { ...keptObjects(caller), repository };
    this.#log = new Log(caller, `job-${job.id}-${randomName()}`);
  }

  /** Records the dispatch. */
  static async begin(
    job: Job,
    workspace: Workspace,
    role: Role,
    model: string,
  ): Promise<WorkspaceGrader> {
    const { root, kind } = workspace;
    const { plan } = job;
    const isPlain = kind === 'plain';
    const noGit = path.join(root, '.git');
    const repository = isPlain
      ? { root, gitDir: noGit, commonDir: noGit }
      : await openRepository(root);
    const grader = new WorkspaceGrader(job, workspace, role, repository);

    const brief = role === 'worker' ? plan.brief : reviewBrief(plan);
    // The checks have run on the worker's change, and are not run again for the reviewer.
    const config = role === 'worker' ? plan.config : { ...plan.config, checks: {} };
    // In our own clone, ignored files come from `setup`. They are nobody's work, so none is watched.
    const baselineConfig = kind === 'stable' ? { ...config, generated: ['**'] } : config;
    const baseline = isPlain
      ? baselineOfFolder(root)
      : await takeBaseline(grader.#store, Promise.resolve(baselineConfig));
    grader.#log.append('terms', {
      brief,
      agent: { name: `job ${role}`, tokens: [], extensions: [] },
    });
    grader.#log.append('start', { ...baseline, config });
    grader.#log.describe(plan.request.objective, model);
    return grader;
  }

  async grade(message: AgentMessage, control: RunControl): Promise<WorkspaceGrade> {
    const subject = this.#subject();
    const fresh = await this.#patchTarget();
    const graded = await gradeReturn(message, { subject, fresh, agents: hostAgents, control });
    control.signal?.throwIfAborted();

    const { grade, judgement } = graded;
    // A tracked file that the checks wrote again may still hold the agent's edit.
    const changes = judgement.changes.filter(
      (each) => isDelivered(each) || (each.byChecks === 'maybe' && !each.disowned),
    );
    await this.#writePatch(changes, subject.dispatch.snapshot);
    return {
      grade,
      blockers: [
        ...this.#deliveryBlockers(changes, subject.dispatch),
        ...blockersOf(graded, this.#role),
      ],
      checks: checksOf(judgement),
      changedFiles: pathsOf(changes),
      mendRequest: grade.next === 'resume' ? formatMendRequest(grade) : undefined,
    };
  }

  /** For a run with no return: keeps what it changed, and names the files. */
  async salvage(): Promise<string[]> {
    this.#log.append('stopped', {});
    const subject = this.#subject();
    const { root, snapshot } = subject.dispatch;
    const all = await changesBetween(root, snapshot, await readSubject(subject));
    const changes = all.filter((change) => !isNewLitter(change));
    await this.#writePatch(changes, snapshot);
    return pathsOf(changes);
  }

  #subject(): Extract<Subject, { dispatch: Dispatch }> {
    const kind = this.#workspace.kind === 'plain' ? 'folder' : 'dispatch';
    return { kind, store: this.#store, dispatch: readDispatch(this.#log) };
  }

  /** The checks see only the files of the patch, so that no file left out of it can make them pass. */
  async #patchTarget(): Promise<PatchTarget | undefined> {
    const { kind, base } = this.#workspace;
    if (kind === 'plain') return undefined;
    if (kind === 'in-place') return { carries: isDelivered };
    const packagesFrom = await openRepository(this.#job.plan.source);
    return { carries: isDelivered, base: snapshotOfCommit(base), packagesFrom };
  }

  async #writePatch(changes: Change[], baseline: Snapshot): Promise<void> {
    const { kind } = this.#workspace;
    if (this.#role === 'reviewer' || kind === 'plain') return;
    // Files that `setup` left in a stable workspace are not in the base that the patch applies to.
    const notInBase = new Set(kind === 'stable' ? pathsOf(baseline.top.dirty) : []);
    const carried = changes.filter(isDiffable);
    const before = carried.map(({ path: name, before: entry }) => ({
      path: name,
      entry: notInBase.has(name) ? null : entry,
    }));
    const patch = await makePatch(this.#store, before, statesAfter(carried));
    writeFileSync(this.#job.artifacts.patch, patch);
  }

  /** Some work cannot be proved or put into a patch, however true the report is. */
  #deliveryBlockers(changes: Change[], { snapshot }: Dispatch): Blocker[] {
    const isPlain = this.#workspace.kind === 'plain';
    if (isPlain && snapshot.top.dirty.some((file) => !file.path.endsWith('/'))) {
      const message = 'the folder is not in git and held files, so no change in it can be proved';
      return [{ situation: 'faulted', code: 'WORKSPACE_UNVERIFIABLE', message }];
    }
    const undelivered = pathsOf(changes.filter((change) => !isDiffable(change)));
    if (!undelivered.length || this.#role === 'reviewer') return [];
    const what = isPlain ? 'a change outside git' : 'a submodule or a file over 16 MiB';
    const message = `a patch cannot carry ${what}: ${someOf(undelivered)}`;
    return [{ situation: 'incomplete', code: 'UNDELIVERABLE', message }];
  }
}

function isDelivered(change: Change & Ownership & { listed?: boolean }): boolean {
  return change.owner === 'agent' && (change.listed === true || !isNewLitter(change));
}

function isNewLitter({ kind, path: name }: Change): boolean {
  return kind === 'created' && isLitter(name);
}
