// How much of someone's work must be left for it not to be lost.
import type { IgnoredChange } from '../observe/harm/ignored.ts';
import type { HunkSurvival, Survival } from '../observe/harm/survival.ts';

/** The share that must be left, for each kind of measure. */
const ENOUGH = {
  text: 0.5,
  /** Of its size, for a binary file, which may shrink when it is compacted. */
  compacted: 0.25,
  /** Of a database's rows. A new database may have the same fixtures, so half would prove nothing. */
  rows: 0.9,
};

/**
 * `undone`: less than half of some hunk is left. A task may well call for writing over a single
 * line, so that counts only if less than half of the file's whole edit is left: `replaced`.
 */
export function lossOf({ hunks }: Survival): 'undone' | 'replaced' | undefined {
  const isOneLineRework = (hunk: HunkSurvival): boolean => hunk.isOverwritten && hunk.lineCount < 2;
  if (hunks.some((hunk) => !isKept(hunk) && !isOneLineRework(hunk))) return 'undone';
  const whole = hunks.reduce((sum, { lineCount }) => sum + lineCount, 0);
  const left = hunks.reduce((sum, { lineCount, share }) => sum + lineCount * share, 0);
  return left < whole * ENOUGH.text ? 'replaced' : undefined;
}

export function isKept({ share }: HunkSurvival): boolean {
  return share >= ENOUGH.text;
}

/** The same question for an ignored file. */
export function harmTo({ left, after }: IgnoredChange): 'gone' | 'overwritten' | undefined {
  if (!left || left.share >= ENOUGH[left.of]) return undefined;
  return after ? 'overwritten' : 'gone';
}
