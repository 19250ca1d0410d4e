// Gathers the facts, and no more of them than the report gives reason for.
import type { Brief } from '../contract/brief.ts';
import type { Config } from '../contract/config.ts';
import type { Report } from '../contract/report.ts';
import { changesBetween, type Change } from '../git/changes.ts';
import { sameEntry } from '../git/entry.ts';
import { readHistory, type History } from '../git/history.ts';
import { measureChanges, type LineStats } from '../git/line-stats.ts';
import { configuredChecks, selectChecks, type RunControl } from './checks.ts';
import { observeCommits, observePushed } from './commits.ts';
import { observeCounters } from './counters.ts';
import type { CheckFacts, Facts, OwnedChange } from './facts.ts';
import { observeGate } from './gate.ts';
import { observeHidden } from './hidden.ts';
import { observeListedPaths } from './listed-paths.ts';
import { attribute, type Clues } from './owners.ts';
import type { Scene } from './scene.ts';

export interface Inquiry extends RunControl {
  scene: Scene;
  brief: Brief;
  config: Config;
  report?: Report;
  /** A report that was cut off says nothing of the end state, so no check can contradict it. */
  truncated: boolean;
  checkOutput: Clues['checkOutput'];
  /** Files that are input to the grading, such as the return itself. */
  exempt: string[];
}

export async function observe(inquiry: Inquiry): Promise<Facts> {
  const { scene, report, checkOutput } = inquiry;
  const [differences, history] = await readScene(scene, inquiry.exempt);
  const listed = await observeListedPaths(scene, report, differences);
  const changes = await attribute(scene, differences, { history, listed, checkOutput });
  const [hidden, stats, commits, stray] = await Promise.all([
    observeHidden(scene, differences),
    observeLines(inquiry, changes),
    observeCommits(scene, report?.results.commit, history, changes),
    observeStray(inquiry, changes),
  ]);
  const pushed =
    report?.pushed === undefined ? undefined : await observePushed(scene, commits.claimed);

  const checks = await observeChecks(inquiry, changes);
  const counted = inquiry.truncated ? [] : Object.keys(report?.counts ?? {});
  const counters = await observeCounters(
    scene.root,
    counted,
    inquiry.config,
    changes,
    inquiry.signal,
  );

  const { baseline, root, worktreeKnown, now } = scene;
  const location = { root, branch: now.branch, worktreeKnown, stray, pushed };
  return { baseline, location, history, changes, listed, hidden, stats, commits, checks, counters };
}

async function readScene(scene: Scene, exempt: string[]): Promise<[Change[], History]> {
  const { root, before, now, landmarks, commit } = scene;
  const [changes, history] = await Promise.all([
    changesBetween(root, before, now),
    readHistory(root, before.top.head, now.top.head, landmarks, landmarks ? undefined : commit),
  ]);
  return [changes.filter(({ path }) => !exempt.includes(path)), history];
}

async function observeLines(
  { scene, report }: Inquiry,
  changes: OwnedChange[],
): Promise<LineStats> {
  const counts = Object.keys(report?.counts ?? {});
  const mayRename = ['created', 'deleted'].every((kind) =>
    changes.some((each) => each.kind === kind),
  );
  const isNeeded = mayRename || counts.some((name) => name.startsWith('lines_'));
  return measureChanges(scene.store, isNeeded ? changes : []);
}

/** What changed in the dispatch's own tree, other than by taking over the agent's work. */
async function observeStray(inquiry: Inquiry, work: OwnedChange[]): Promise<string[]> {
  const { home } = inquiry.scene;
  if (!home) return [];
  const [differences, history] = await readScene(home, inquiry.exempt);
  const changes = await attribute(home, differences, { history, listed: [], checkOutput: [] });
  const done = new Map(work.map(({ path, after }) => [path, after]));
  return changes
    .filter(({ owner }) => owner === 'agent')
    .filter(({ path, after }) => !(done.has(path) && sameEntry(done.get(path)!, after)))
    .map(({ path }) => path);
}

async function observeChecks(inquiry: Inquiry, changes: OwnedChange[]): Promise<CheckFacts> {
  const { scene, report, config, brief } = inquiry;
  const skip = (skipped: CheckFacts['skipped']): CheckFacts => ({
    gate: 'unchecked',
    runs: [],
    skipped,
    output: [],
  });
  if (!configuredChecks(config).length) return skip('not-configured');

  const saysResult = report?.results.gate !== 'not-run';
  const changedFiles = changes.some(({ owner }) => owner === 'agent');
  if (!report || inquiry.truncated || !(saysResult || changedFiles)) return skip('not-needed');

  const checks = selectChecks(
    config,
    brief,
    changes.map(({ path }) => path),
  );
  return checks.length ? observeGate(scene, checks, changes, inquiry) : skip('not-selected');
}
