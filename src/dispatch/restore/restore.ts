// Brings files back from a dispatch's record, after saving their current content.
import path from 'node:path';
import { pathsOf } from '../../git/changes.ts';
import type { ObjectStore } from '../../git/objects.ts';
import { openRepository } from '../../git/repository.ts';
import { type Dispatch, openWorktree, readDispatch } from '../../store/dispatch.ts';
import { insideRoot, withDrive } from '../../system/paths.ts';
import { withSlashes } from '../../system/printed-paths.ts';
import { planRestore, refusal, type RestorePlan } from './plan.ts';
import { asFound, asGraded, lostAtLastGrade } from './source.ts';
import { logToRestore, planTurn } from './turn.ts';
import { type Obstacle, type WriteControl, writeFiles } from './writer.ts';

interface RestoreOptions extends WriteControl {
  cwd: string;
  /** Files or folders. Default: the uncommitted files that differ now, and lost ignored files. */
  paths: string[];
  /** Take the files as the agent left them at its last grade, and not as it found them. */
  graded?: boolean;
  /** Add the files that the last grade found to be lost. */
  lost?: boolean;
  /** Just the files that the dispatch changed, and that nobody has changed since. */
  turn?: boolean;
}

interface Restoration {
  restored: string[];
  /** The restored files that did not exist then, and so do not now. */
  removed: string[];
  notRestored: Obstacle[];
  /** The id that restores these paths to what they held a moment ago. */
  undo?: string;
}

export async function restore(id: string, options: RestoreOptions): Promise<Restoration> {
  const here = await openRepository(options.cwd);
  const dispatch = readDispatch(await logToRestore(here, id));
  const store = await openWorktree(dispatch, here);
  const named = options.paths.map((typed) => {
    const inside = pathFromRoot(typed, options.cwd, [here.root, dispatch.root]);
    if (inside !== undefined) return inside;
    throw refusal([{ path: typed, reason: 'it is outside the worktree' }]);
  });

  if (options.lost) named.push(...lostAtLastGrade(dispatch));

  const { versions, obstacles } = await planFor(store, dispatch, named, options);
  const { onSaved, signal } = options;
  const origin = { source: dispatch.id, graded: options.graded };
  const writing = await writeFiles({ here, store, versions, origin, onSaved, signal });
  const { written, undo } = writing;
  const notRestored = [...obstacles, ...writing.obstacles];
  if (!undo && notRestored.length) throw refusal(notRestored);
  const removed = pathsOf(written.filter(({ entry }) => !entry));
  return { restored: pathsOf(written), removed, notRestored, undo };
}

async function planFor(
  store: ObjectStore,
  dispatch: Dispatch,
  named: string[],
  { turn, graded }: RestoreOptions,
): Promise<RestorePlan> {
  if (turn) return planTurn(store, dispatch, named);
  return planRestore(store, graded ? asGraded(dispatch) : await asFound(dispatch, store), named);
}

/** As in git, `:/path` starts at the root, and any other path at the current folder. */
function pathFromRoot(typed: string, cwd: string, roots: string[]): string | undefined {
  if (!typed.startsWith(':/')) {
    const file = path.resolve(cwd, withDrive(typed));
    return roots.map((root) => insideRoot(root, file)).find((inside) => inside !== undefined);
  }
  // No link is resolved: a folder that has become a link would make this name another file.
  const parts = path.posix.join('.', withSlashes(typed.slice(2))).split('/');
  return parts[0] === '..' ? undefined : parts.filter((part) => part && part !== '.').join('/');
}
