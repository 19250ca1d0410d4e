// The findings that tell of lost work.
import type { Finding } from './grade.ts';

/** Of files that the dispatch's own baseline holds. */
export const LOST_FILES = [
  'work-lost',
  'work-lost-unattributed',
  'work-deleted',
  'work-replaced',
  'ignored-lost',
];
/** Of a stash, a staged version or commits, which a git command brings back. */
export const LOST_PARKED_WORK = ['work-dropped', 'history-lost'];
const LOSSES = new Set([...LOST_FILES, ...LOST_PARKED_WORK, 'work-wiped']);

/** False where the person asked for the deletion, or an agent reworked its own lines (a note). */
export function isLoss({ code, severity, quiet }: Finding): boolean {
  return LOSSES.has(code) && severity !== 'note' && quiet !== 'named-in-prompt';
}
