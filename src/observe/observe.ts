// Gathers the facts, and no more of them than the report gives reason for.
import type { Brief } from '../contract/brief.ts';
import type { Config } from '../contract/config.ts';
import { territoryOf } from '../contract/fence.ts';
import type { Report } from '../contract/report.ts';
import { changeOf, changesBetween, mayHoldRename, type Change } from '../git/changes.ts';
import { MODE } from '../git/entry.ts';
import { readHistory, type History } from '../git/history.ts';
import { measureChanges, type LineStats } from '../git/line-stats.ts';
import type { Transcript } from '../host/transcript.ts';
import type { Dispatch } from '../store/dispatch.ts';
import { configuredChecks, type RunControl } from './checks.ts';
import { observeCommits, observePushed } from './commits.ts';
import { observeCompany } from './company.ts';
import { observeCounters } from './counters.ts';
import type { Facts, LossFacts, OwnedChange, TestFacts } from './facts.ts';
import { observeGate, plainOutputTest, type Delivery } from './gate.ts';
import { observeHidden } from './hidden.ts';
import { disownedTest, observeListedPaths } from './listed-paths.ts';
import { observeLosses } from './losses.ts';
import { attribute, reattribute, stateTest, type Attribution, type Clues } from './owners.ts';
import { observePreload } from './preload.ts';
import type { Scene } from './scene.ts';
import { strayChanges, strayWrites } from './stray.ts';

export interface Inquiry extends RunControl {
  scene: Scene;
  dispatch?: Dispatch;
  transcript?: Transcript;
  brief: Brief;
  config: Config;
  report?: Report;
  /** A report that was cut off says nothing of the end state, so no check can contradict it. */
  truncated: boolean;
  fresh?: boolean;
  delivery?: Delivery;
  /** Files that are input to the grading, such as the return itself. */
  exempt: string[];
}

export async function observe(inquiry: Inquiry): Promise<Facts> {
  const { scene, report, dispatch, transcript, brief } = inquiry;
  const work = await observeWork(scene, inquiry, report);
  const { changes, history, listed } = work;
  const lastLeg = scene.legs && [...scene.legs.last.values()];
  const [hidden, stats, lastLegStats, commits, tests, atHome] = await Promise.all([
    observeHidden(scene, changes),
    observeLines(inquiry, changes),
    lastLeg && observeLines(inquiry, lastLeg),
    observeCommits(scene, inquiry, work),
    observeTestChanges(inquiry, changes),
    scene.home && observeWork(scene.home, inquiry),
  ]);
  const pushed =
    report?.pushed === undefined ? undefined : await observePushed(scene, commits.claimed);
  const stray = [
    ...new Set([
      ...strayChanges(atHome?.changes ?? [], changes),
      ...strayWrites(scene, transcript),
    ]),
  ];

  const index = brief.role === 'discovery' ? brief.artifact : undefined;
  const artifact = index
    ? await (await import('./discovery.ts')).observeArtifact(scene.root, index, report?.artifact)
    : undefined;

  const isStamped = stateTest(work.company.stamps);
  // What `stamp` wrote there is not the agent's word.
  if (artifact && changes.some((change) => change.path === index && isStamped(change))) {
    artifact.verification = undefined;
  }

  const checks = await observeGate(inquiry, changes, work.company.shared);
  const owned = reattribute(scene, work, checks.rewritten, plainOutputTest(inquiry));
  const losses = await observeLosses(scene, { ...work, changes: owned });
  const counted = inquiry.truncated ? [] : Object.keys(report?.counts ?? {});
  const counters = await observeCounters(
    scene.root,
    counted,
    inquiry.config,
    owned,
    inquiry.signal,
  );

  const { baseline, root, worktreeKnown, now } = scene;
  return {
    baseline,
    location: { root, branch: now.branch, worktreeKnown, stray, pushed },
    history,
    changes: owned,
    listed,
    disowned: owned.filter(({ path }) => work.isDisowned(path)),
    hidden,
    stats,
    lastLeg: lastLeg && lastLegStats && { changes: lastLeg, stats: lastLegStats },
    commits,
    checks,
    counters,
    artifact,
    losses: joinLosses(losses, scene.home && atHome && (await observeLosses(scene.home, atHome))),
    tests,
    preload: observePreload(dispatch?.terms, transcript),
  };
}

/** What changed in one worktree, and whose each change and commit is. */
async function observeWork(
  scene: Scene,
  inquiry: Inquiry,
  report?: Report,
): Promise<Attribution & Clues> {
  const { root, store, before, now, landmarks, commit } = scene;
  const { dispatch, transcript, brief, exempt } = inquiry;
  const [all, history] = await Promise.all([
    changesBetween(root, before, now),
    readHistory(root, before.top.head, now.top.head, landmarks, landmarks ? undefined : commit),
  ]);
  const changes = [
    ...all.filter(({ path }) => !exempt.includes(path)),
    ...onlyCommitted(scene, history, all),
  ];
  const last = dispatch?.lastAttempt;
  const clues: Clues = {
    history,
    listed: await observeListedPaths(scene, report, changes),
    company: await observeCompany(store.repository, dispatch, transcript),
    allow: territoryOf(brief),
    isDisowned: disownedTest(root, inquiry.report),
    ownBefore: dispatch?.legs.flatMap(({ own }) => own) ?? [],
    checkOutput: last?.check_output ?? [],
    lastGraded: { own: last?.changes ?? [], doubtful: last?.doubtful ?? [] },
  };
  return { ...clues, ...(await attribute(scene, changes, clues)) };
}

/** What was committed and then undone on disk. The commit still ships it. */
function onlyCommitted({ before, now }: Scene, history: History, changes: Change[]): Change[] {
  const committed = new Set(history.made.flatMap(({ paths }) => paths));
  for (const { path } of [...changes, ...before.top.dirty]) committed.delete(path);
  return now.top.dirty
    .filter((file) => committed.has(file.path) && file.disk?.mode !== MODE.gitlink)
    .map(({ path, disk, committed: after }) => changeOf(path, disk, after));
}

async function observeLines({ scene, report }: Inquiry, changes: Change[]): Promise<LineStats> {
  const counts = Object.keys(report?.counts ?? {});
  const isNeeded = mayHoldRename(changes) || counts.some((name) => name.startsWith('lines_'));
  return measureChanges(scene.store, isNeeded ? changes : []);
}

async function observeTestChanges(
  inquiry: Inquiry,
  changes: OwnedChange[],
): Promise<TestFacts | undefined> {
  const { scene, report, brief, config, truncated } = inquiry;
  if (report?.results.gate !== 'pass' || brief.allow_test_changes || truncated) return undefined;
  const own = changes.filter(({ owner, settled }) => owner === 'agent' && !settled);
  const { observeTests } = await import('./weakened-tests.ts');
  return observeTests(
    scene.store,
    own,
    configuredChecks(config).map(({ run }) => run),
  );
}

/** Where the agent had a worktree of its own, the work that it could lose is in the first one. */
function joinLosses(own: LossFacts, atHome?: LossFacts): LossFacts {
  return {
    reverted: [...own.reverted, ...(atHome?.reverted ?? [])],
    replaced: [...own.replaced, ...(atHome?.replaced ?? [])],
    removed: [...own.removed, ...(atHome?.removed ?? [])],
    rewrite: own.rewrite ?? atHome?.rewrite,
  };
}
