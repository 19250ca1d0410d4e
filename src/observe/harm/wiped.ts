// Work that a sibling did during this run is in no baseline, so its loss shows as no change at all.
import type { Activity, Sibling } from '../../contract/writers.ts';
import { pathsOf } from '../../git/changes.ts';
import { covers } from '../../git/entry.ts';
import { ignoredEntriesOf } from '../../git/ignored.ts';
import { pathKeyIn } from '../../system/letter-case.ts';
import type { Observed } from '../observe.ts';

export interface WipedWork {
  /** The dispatch whose record has it. Null for work that was never graded. */
  dispatch: string | null;
  paths: string[];
}

/** Files that a sibling left uncommitted with a usable return, and that are back at the baseline. */
export function observeWiped({ comparison, changes }: Observed, siblings: Sibling[]): WipedWork[] {
  const { before, legs } = comparison;
  const since = comparison.atRisk?.snapshot.taken_at ?? before.taken_at;
  const changed = new Set([...pathsOf(changes), ...pathsOf(before.top.dirty)]);
  return siblings.flatMap(({ id, finished, attempt }) => {
    if (!finished || attempt?.grade.status !== 'usable' || attempt.snapshot.taken_at < since) {
      return [];
    }
    const uncommitted = new Set(pathsOf(attempt.snapshot.top.dirty));
    const paths = attempt.changes.flatMap(({ path, entry }) =>
      entry && uncommitted.has(path) && !changed.has(path) && !legs?.last.has(path) ? path : [],
    );
    return paths.length ? { dispatch: id, paths } : [];
  });
}

/** Files that others wrote with an edit tool, before the agent discarded all uncommitted work. */
export function observeDiscarded(
  { comparison, changes }: Observed,
  { own, others }: { own?: Activity; others: Activity[] },
  known: WipedWork[],
): WipedWork[] {
  if (!own?.discards) return [];
  const keyOf = pathKeyIn(comparison.root);
  const accounted = new Set(
    [
      ...pathsOf(changes),
      ...ignoredEntriesOf(comparison.now),
      ...known.flatMap(({ paths }) => paths),
    ].map(keyOf),
  );
  const paths = others.flatMap((other) =>
    other.edits.flatMap(([path, at]) => {
      const undidItself = other.discards || other.shellWrote(path);
      return at <= own.discardedAt && !undidItself && !covers(accounted, keyOf(path)) ? path : [];
    }),
  );
  return paths.length ? [{ dispatch: null, paths: [...new Set(paths)] }] : [];
}
