import { parseSince } from '../text/time.ts';
import { usageError } from './command.ts';

export const SINCE_HELP = 'Only what was active since then: 2h, 7d, today or 2026-01-31.';

export function sinceOf(typed: string | undefined): number {
  const since = typed === undefined ? 0 : parseSince(typed);
  if (Number.isNaN(since)) {
    throw usageError('--since needs an age such as 2h or 7d, or a date such as 2026-01-31.');
  }
  return since;
}

export function daysOf(typed: string | undefined): number | undefined {
  if (typed === undefined) return undefined;
  if (!/^\d+(?:\.\d+)?d?$/.test(typed)) throw usageError('--older-than needs a number of days.');
  return parseFloat(typed);
}
