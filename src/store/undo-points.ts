// Reads the undo points that `restore` and `jobs apply` leave.
import type { Repository } from '../git/repository.ts';
import { type Log, readEachLog } from './log.ts';

export interface UndoPoint {
  id: string;
  at: number;
  /** The record that `restore` read. Absent for `jobs apply`, and for a restore that was killed. */
  source?: string;
  /** `restore` took the agent's versions, and not the baseline's. */
  isGraded: boolean;
  /** The files that were replaced. */
  paths: Set<string>;
}

/** Nothing for the log of an agent. */
export function undoPointOf(log: Log): UndoPoint | undefined {
  const last = log.all('restored').at(-1);
  if (!last) return undefined;
  const { source, graded = false, paths } = log.read(last);
  return { id: log.id, at: last.at, source, isGraded: graded, paths: new Set(paths) };
}

export function readUndoPoints(repository: Repository): UndoPoint[] {
  return readEachLog(repository, (log) => undoPointOf(log) ?? [], { turns: false }).values.flat();
}
