// Reads what happened in one worktree. Nothing here sees the report, or decides whose a change is.
import type { Brief } from '../contract/brief.ts';
import type { Config } from '../contract/config.ts';
import { type Change, changeOf, changesBetween } from '../git/changes.ts';
import { MODE } from '../git/entry.ts';
import { cameByMerge, type History, readHistory } from '../git/history.ts';
import { measureFromArrival } from './arrived.ts';
import type { Comparison } from './comparison.ts';
import { type GitState, observeGitState } from './harm/git-state.ts';
import { type IgnoredChange, observeIgnored } from './harm/ignored.ts';
import { type Losses, observeLosses } from './harm/losses.ts';
import { observeParked, type Unparked } from './harm/parked.ts';
import { observeHidden } from './hidden.ts';
import { observeKeptEdits } from './kept-edits.ts';
import { observeBroughtIn } from './merged.ts';

export interface Observed {
  comparison: Comparison;
  changes: Change[];
  /** Files that were given to the grading, such as the return. */
  inputs: string[];
  history: History;
  /** The paths whose content may have come unaltered with a merge, pull or checkout. */
  broughtIn: Set<string>;
  /** The files in which someone's uncommitted edit has stayed uncommitted, under a new commit. */
  keptEdits: Set<string>;
  /** New paths that only a new ignore rule keeps out of sight. Folders end with a slash. */
  hidden: string[];
  losses: Losses;
  ignored: IgnoredChange[];
  /** The stashes, branches and staged versions that are gone. */
  dropped: Unparked[];
  gitState: GitState;
}

/** The files in `inputs` are left out of the changes. */
export async function observe(
  comparison: Comparison,
  inputs: string[],
  fence: { brief: Brief; config: Config },
): Promise<Observed> {
  const { root, store, before, now, refsAtStart } = comparison;
  const [sinceBaseline, history, keptEdits] = await Promise.all([
    changesBetween(root, before, now),
    readHistory(store.repository, before.top.head, now.top.head, refsAtStart),
    observeKeptEdits(comparison),
  ]);
  const onDisk = await measureFromArrival(comparison, history, sinceBaseline);
  const isChange = ({ path }: Change): boolean => !inputs.includes(path);
  const changes = [...onDisk.filter(isChange), ...onlyCommitted(comparison, history, onDisk)];
  const [broughtIn, hidden, losses, dropped, gitState, ignored] = await Promise.all([
    observeBroughtIn(comparison, { changes, history, keptEdits }),
    observeHidden(comparison, changes),
    observeLosses(comparison, changes, history),
    observeParked(comparison, changes),
    observeGitState(comparison, history),
    observeIgnored(comparison, changes, fence).then((all) => all.filter(isChange)),
  ]);
  return {
    comparison,
    changes,
    inputs,
    history,
    broughtIn,
    keptEdits,
    hidden,
    losses,
    ignored,
    dropped,
    gitState,
  };
}

/** Changes that were committed and then undone on disk. The commit still ships them. */
function onlyCommitted({ before, now }: Comparison, history: History, onDisk: Change[]): Change[] {
  const made = history.added.filter((commit) => !cameByMerge(commit));
  const committed = new Set(made.flatMap(({ paths }) => paths));
  for (const { path } of [...onDisk, ...before.top.dirty]) committed.delete(path);
  return now.top.dirty
    .filter((file) => committed.has(file.path) && file.disk?.mode !== MODE.gitlink)
    .map(({ path, disk, committed: after }) => changeOf(path, disk, after));
}
