// Runs the checks for `run-checks` and `init --try`. A later grade can reuse their passes.
import { existsSync } from 'node:fs';
import { type GateRun, plannerFor, runGate } from '../checks/gate.ts';
import type { GateRequest } from '../checks/request.ts';
import type { RunControl } from '../checks/run.ts';
import {
  configuredChecks,
  type NamedCheck,
  selectChecks,
  withFiles,
  withoutRetries,
} from '../checks/select.ts';
import type { Brief } from '../contract/brief.ts';
import type { Config } from '../contract/config.ts';
import { ReturnslipError } from '../contract/errors.ts';
import { CONFIG_PATH } from '../contract/fence.ts';
import { type Change, changesBetween, pathsOf } from '../git/changes.ts';
import { type ObjectStore, withScratchStore } from '../git/objects.ts';
import { mainCheckout, openRepository, type Repository } from '../git/repository.ts';
import { snapshotOfCommit, takeSnapshot } from '../git/snapshot.ts';
import { startOfWorktree } from '../observe/comparison.ts';
import { ownedBy } from '../owners/evidence.ts';
import type { DoneAnswer } from '../rules/done-items.ts';
import { loadConfig } from '../settings/config.ts';
import { type Dispatch, ignoredFilesOf, readDispatch, snapshotFor } from '../store/dispatch.ts';
import { ifWritable, keptObjects, probeWriting, stateFolder } from '../store/files.ts';
import { findLog } from '../store/log.ts';
import { suggest } from '../text/suggest.ts';
import { mayWorkIn, openDispatches } from './open-dispatches.ts';

export interface RunChecksOptions extends RunControl {
  /** Any folder of the worktree. Default: the current one. */
  cwd?: string;
  /** Names from the config. Default: those that a grade would run. */
  names?: string[];
  /** Default: the newest dispatch that is under way in this worktree. */
  dispatch?: string;
  /** For `init --try`: runs every check once, and each passing one in a fresh checkout too. */
  isTrial?: boolean;
  /** The workspace of the job whose agent is asking. It has no dispatch or config of its own. */
  job?: { root: string; config: Config; brief?: Brief };
}

interface ChecksRun extends GateRun {
  /** The items of the brief's `done` that are not met. */
  notDone?: DoneAnswer[];
}

interface Terms {
  dispatch?: Dispatch;
  config: Config;
  brief: Brief;
}

export async function runConfiguredChecks(options: RunChecksOptions): Promise<ChecksRun> {
  const repository = await openRepository(options.cwd ?? process.cwd());
  const terms = termsFor(repository, options);
  const run = async (store: ObjectStore): Promise<ChecksRun> => {
    const request = await gateRequestFor(store, terms, options);
    const planner = plannerFor(request, options);
    const gateRun = await runGate(request, options, planner);
    if (options.isTrial) {
      const { tryInCheckouts } = await import('../checks/try-checkout.ts');
      return {
        ...gateRun,
        outcomes: await tryInCheckouts(request, await planner(), gateRun.outcomes),
      };
    }
    if (!terms.brief.done) return gateRun;
    const { itemsNotDone } = await import('./not-done.ts');
    return { ...gateRun, notDone: await itemsNotDone(terms.brief.done, request, gateRun.outcomes) };
  };
  const canKeepObjects = terms.dispatch && ifWritable(() => probeWriting(stateFolder(repository)));
  if (canKeepObjects) return run(keptObjects(repository));
  const borrowed = [stateFolder(repository, 'objects')].filter(existsSync);
  return withScratchStore(repository, (store) => run({ ...store, borrowed }));
}

function termsFor(repository: Repository, { dispatch: id, job, isTrial }: RunChecksOptions): Terms {
  if (isTrial) return { config: loadConfig(mainCheckout(repository)), brief: {} };
  const open =
    id === undefined
      ? openDispatches(repository, { isJob: job !== undefined })
      : [findLog(repository, id)];
  const dispatch = open[0] && readDispatch(open[0]);
  if (dispatch && !mayWorkIn(dispatch, repository)) {
    throw new ReturnslipError('dispatch', `run this in that dispatch's tree, ${dispatch.root}.`);
  }
  const ofJob = job?.root === repository.root ? job : undefined;
  // With several agents at work, nothing tells whose brief applies.
  const briefOfDispatch = open.length === 1 ? dispatch?.terms?.brief : undefined;
  return {
    dispatch,
    config: ofJob?.config ?? dispatch?.config ?? loadConfig(mainCheckout(repository)),
    brief: ofJob?.brief ?? briefOfDispatch ?? {},
  };
}

async function gateRequestFor(
  store: ObjectStore,
  terms: Terms,
  options: RunChecksOptions,
): Promise<GateRequest> {
  const { root } = store.repository;
  const { dispatch, config } = terms;
  const begunHere = dispatch?.root === root ? dispatch : undefined;
  const now = await snapshotFor(store, begunHere);
  const before = dispatch
    ? (begunHere?.snapshot ?? (await startOfWorktree(root, dispatch.snapshot)))
    : snapshotOfCommit(now.top.head);
  const changes = (await changesBetween(root, before, now)).map((change) => ({
    ...change,
    ...ownedBy('agent', 'whole-subject'),
  }));
  return {
    store,
    config,
    checks: checksToRun(terms, options, changes),
    before,
    now,
    changes,
    ignored: pathsOf((begunHere && ignoredFilesOf(begunHere)?.files) ?? []),
    reread: () => takeSnapshot(store, { earlier: now }),
    mayChangeChecks: true,
    reuseSince: dispatch?.snapshot.taken_at,
    skipsExplaining: true,
  };
}

function checksToRun(
  { config, brief }: Terms,
  { names = [], isTrial }: RunChecksOptions,
  changes: Change[],
): NamedCheck[] {
  const all = configuredChecks(config);
  if (isTrial) return all.flatMap((check) => withFiles(withoutRetries(check), changes));
  if (!all.length) {
    throw new ReturnslipError(
      'config',
      `${CONFIG_PATH} has no checks. Run the project's tests yourself, or \`returnslip init\`.`,
    );
  }
  if (!names.length) return selectChecks(config, brief, changes);
  return [...new Set(names)].flatMap((name) => {
    const check = all.find((each) => each.name === name);
    if (check) return withFiles(check, changes);
    const known = all.map((each) => each.name);
    throw new ReturnslipError('usage', `the config has no check ${name}. ${suggest(name, known)}`);
  });
}
