// The checks as an agent runs them, so that its grade need not run them again.
import { existsSync } from 'node:fs';
import { type GateRun, plannerFor, runGate } from '../checks/gate.ts';
import { keepAsFirstRun } from '../checks/last-run.ts';
import type { CheckOutcome } from '../checks/outcome.ts';
import type { Planner } from '../checks/planner.ts';
import type { GateRequest } from '../checks/request.ts';
import type { RunControl } from '../checks/run.ts';
import { configuredChecks, type NamedCheck, selectChecks, withFiles } from '../checks/select.ts';
import { countedIn } from '../checks/test-ids.ts';
import { Brief, type DoneItem } from '../contract/brief.ts';
import { Config } from '../contract/config.ts';
import { ReturnslipError } from '../contract/errors.ts';
import { CONFIG_PATH } from '../contract/fence.ts';
import { type Change, changesBetween, pathsOf } from '../git/changes.ts';
import { type ObjectStore, withScratchStore } from '../git/objects.ts';
import { mainCheckout, openRepository, type Repository } from '../git/repository.ts';
import { snapshotOfCommit, takeSnapshot } from '../git/snapshot.ts';
import { startOfWorktree } from '../observe/comparison.ts';
import { lookUpDone } from '../observe/done.ts';
import { ownedBy } from '../owners/evidence.ts';
import { answerItem, type DoneAnswer } from '../rules/done-items.ts';
import { loadConfig } from '../settings/config.ts';
import { type Dispatch, ignoredFilesOf, readDispatch, snapshotFor } from '../store/dispatch.ts';
import { ifWritable, keptObjects, probeWriting, stateFolder } from '../store/files.ts';
import { findLog, Log, readEachLog } from '../store/log.ts';
import { suggest } from '../text/suggest.ts';

export interface RunChecksOptions extends RunControl {
  /** Any folder of the worktree. Default: the current one. */
  cwd?: string;
  /** Names from the config. Default: those that a grade would run. */
  names?: string[];
  /** Default: the newest dispatch that is under way in this worktree. */
  dispatch?: string;
  /** Runs every check once here, and each that passes in a fresh checkout too, for no dispatch. */
  isTrial?: boolean;
  /** The workspace of the job whose agent is asking. It has no dispatch or config of its own. */
  job?: { root: string; config: Config; brief?: Brief };
}

export interface ChecksRun extends GateRun {
  /** The items of the brief's `done` that are not met. */
  notDone?: DoneAnswer[];
}

export async function runConfiguredChecks(options: RunChecksOptions): Promise<ChecksRun> {
  const repository = await openRepository(options.cwd ?? process.cwd());
  const open =
    options.dispatch === undefined
      ? openDispatches(repository, { isJob: options.job !== undefined })
      : [findLog(repository, options.dispatch)];
  const dispatch = options.isTrial ? undefined : open[0] && readDispatch(open[0]);
  if (dispatch && !isItsTree(dispatch, repository)) {
    throw new ReturnslipError('dispatch', `run this in that dispatch's tree, ${dispatch.root}.`);
  }
  const ofJob = options.job?.root === repository.root ? options.job : undefined;
  const config = ofJob?.config ?? dispatch?.config ?? loadConfig(mainCheckout(repository));
  // With several agents at work, nothing tells whose brief applies.
  const brief = ofJob?.brief ?? ((open.length === 1 && dispatch?.terms?.brief) || {});

  const run = async (store: ObjectStore): Promise<ChecksRun> => {
    const atHome = dispatch?.root === repository.root ? dispatch : undefined;
    const now = await snapshotFor(store, atHome);
    const before =
      atHome?.snapshot ??
      (dispatch
        ? await startOfWorktree(repository.root, dispatch.snapshot)
        : snapshotOfCommit(now.top.head));
    const changes = (await changesBetween(repository.root, before, now)).map((change) => ({
      ...change,
      ...ownedBy('agent', 'whole-subject'),
    }));
    const request: GateRequest = {
      store,
      config,
      checks: options.isTrial
        ? configuredChecks(config).flatMap((check) => withFiles({ ...check, retries: 0 }, changes))
        : checksToRun(config, { ...brief, names: options.names }, changes),
      before,
      now,
      changes,
      ignored: pathsOf((atHome && ignoredFilesOf(atHome)?.files) ?? []),
      reread: () => takeSnapshot(store, { earlier: now }),
      mayChangeChecks: true,
      reuseSince: dispatch?.snapshot.taken_at,
      skipsExplaining: true,
    };
    const planner = plannerFor(request, options);
    const gateRun = await runGate(request, options, planner);
    if (options.isTrial) return withCheckoutsTried(gateRun, request, await planner());
    return brief.done
      ? { ...gateRun, notDone: await unmet(brief.done, request, gateRun) }
      : gateRun;
  };
  const isWritable = dispatch && ifWritable(() => probeWriting(stateFolder(repository)));
  return isWritable
    ? run(keptObjects(repository))
    : withScratchStore(repository, (store) =>
        run({ ...store, borrowed: [stateFolder(repository, 'objects')].filter(existsSync) }),
      );
}

async function withCheckoutsTried(
  gateRun: GateRun,
  request: GateRequest,
  planner: Planner,
): Promise<GateRun> {
  const { whyNotRepeatable } = await import('../checks/try-checkout.ts');
  const outcomes: CheckOutcome[] = [];
  for (const outcome of gateRun.outcomes) {
    outcomes.push({ ...outcome, noAnswer: await whyNotRepeatable(request, planner, outcome) });
    const check = request.checks.find(({ name }) => name === outcome.run.name);
    const results = outcome.standing === 'passes' && countedIn(outcome.run);
    if (check && results) keepAsFirstRun(request, check, results);
  }
  return { ...gateRun, outcomes };
}

async function unmet(
  items: DoneItem[],
  { store, now, changes, ignored, config }: GateRequest,
  { outcomes }: GateRun,
): Promise<DoneAnswer[]> {
  const evidence = { own: pathsOf(changes), doubtful: ignored, outcomes, config };
  const lookups = await lookUpDone(items, { store, now, isOnDisk: true });
  return lookups
    .map((lookup) => answerItem(lookup, evidence))
    .filter(({ state }) => state === 'contradicted');
}

/** Newest first. Outside the hooks, an agent that mends a rejected return is not known to run. */
function openDispatches(repository: Repository, { isJob }: { isJob: boolean }): Log[] {
  const { values } = readEachLog(
    repository,
    (log) => {
      const isLive =
        log.isRunning || (log.isRecent && !log.isDismissed && !log.latest('start')?.host);
      const standing = isLive && !log.isRunning ? log.standingAttempt() : undefined;
      const isPolled = standing?.receipt !== undefined;
      const isOpen = log.isRunning || isPolled || standing?.grade.next === 'resume';
      const start = isOpen ? log.latest('start') : undefined;
      return start ? [{ log, isPolled, isHere: start.root === repository.root }] : [];
    },
    { turns: false },
  );
  // A receipt ended its run, unless the caller was only polling. So it counts only as the newest.
  const open = values
    .flat()
    .sort((a, b) => b.log.entries[0]!.at - a.log.entries[0]!.at)
    .filter(({ isPolled }, at) => !isPolled || at === 0);
  const here = open.filter(({ isHere }) => isHere);
  const found =
    here.length || isJob
      ? here
      : open.filter(({ log }) => isItsTree(readDispatch(log), repository));
  return found.map(({ log }) => log);
}

/** The dispatch's own tree, or a worktree that was made since it began, perhaps by its agent. */
function isItsTree({ root, landmarks }: Dispatch, repository: Repository): boolean {
  const isNew =
    repository.gitDir !== repository.commonDir &&
    !landmarks.worktrees.some((each) => each.root === repository.root);
  return root === repository.root || isNew;
}

function checksToRun(
  config: Config,
  { names = [], ...brief }: Brief & { names?: string[] },
  changes: Change[],
): NamedCheck[] {
  const all = configuredChecks(config);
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
