// The content that came with a merge, pull or checkout.
import type { Entry } from '../contract/snapshot.ts';
import { diffCommits, type Change } from '../git/changes.ts';
import { sameEntry } from '../git/entry.ts';
import { cameByMerge, readHistory, type History } from '../git/history.ts';
import { askGit, records } from '../git/run.ts';
import { dirtyFilesOf } from '../git/snapshot.ts';
import { textIfFile } from '../system/files.ts';
import type { Comparison } from './comparison.ts';

interface AgentChanges {
  changes: Change[];
  history: History;
  keptEdits: Set<string>;
}

/** With `--base` this is empty, as no record shows which commits existed before the agent's work. */
export async function observeBroughtIn(
  comparison: Comparison,
  work: AgentChanges,
): Promise<Set<string>> {
  const { subject, before, now } = comparison;
  if (!subject.isRecorded && !subject.isBeingCommitted) return new Set();
  const { added, dropped } = work.history;
  const hasSwitched = subject.isRecorded && before.branch !== now.branch;
  const cameWithHead = added.some(cameByMerge) || dropped.length > 0 || hasSwitched;

  const dirty = new Set([before, now].flatMap(dirtyFilesOf).map(({ path }) => path));
  if (added.some(cameByMerge)) for (const path of work.keptEdits) dirty.delete(path);
  const incoming = await pendingMerge(comparison);

  const isBroughtIn = ({ path, inside = path, after }: Change): boolean => {
    const merged = incoming.get(path);
    if (merged === 'both-sides') return true;
    if (merged !== undefined && sameEntry(merged, after)) return true;
    return cameWithHead && !dirty.has(inside) && !dirty.has(path);
  };
  return new Set(work.changes.filter(isBroughtIn).map(({ path }) => path));
}

/** The versions that an unfinished merge brings. A file that both sides changed may end up as anything. */
async function pendingMerge(comparison: Comparison): Promise<Map<string, Entry | 'both-sides'>> {
  const { store, root, now, refsAtStart } = comparison;
  const [other] = records(textIfFile(`${store.repository.gitDir}/MERGE_HEAD`), '\n');
  if (!other || refsAtStart?.unfinished === 'merge') return new Map();
  const [base = null] = records(await askGit(root, ['merge-base', 'HEAD', other]), '\n');
  const [ours, theirs, history] = await Promise.all([
    diffCommits(root, base, now.top.head),
    diffCommits(root, base, other),
    refsAtStart && readHistory(store.repository, now.top.head, other, refsAtStart),
  ]);
  // Commits that the agent itself made on the other branch stay its own work.
  const ownCommits = history?.added.filter((commit) => !cameByMerge(commit)) ?? [];
  for (const path of ownCommits.flatMap(({ paths }) => paths)) theirs.delete(path);
  return new Map(
    [...theirs].map(([path, { after }]) => [path, ours.has(path) ? 'both-sides' : after]),
  );
}
