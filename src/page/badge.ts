// The badge and the reason that a dispatch's row shows while it is folded.
import type { Problem, Standing } from '../attention/standing.ts';
import { reasonIn } from '../render/person.ts';
import type { DispatchSummary } from '../store/history.ts';
import { isTurnId } from '../store/log.ts';
import { clipMiddle } from './markup.ts';

export interface Badge {
  /** The words on the badge, by which the page also filters. */
  verdict: string;
  tone: 'lost' | 'bad' | 'look' | 'good' | 'plain';
  /** Why it needs attention, or why it no longer does. */
  reason?: string;
}

const PROBLEM_BADGES: Record<Problem['kind'], Badge> = {
  loss: { verdict: 'lost work', tone: 'lost' },
  rejected: { verdict: 'rejected', tone: 'bad' },
  statement: { verdict: 'false statement', tone: 'bad' },
  review: { verdict: 'review', tone: 'look' },
  ungraded: { verdict: 'ungraded', tone: 'look' },
};

export function badgeOf(summary: DispatchSummary, { open, losses }: Standing): Badge {
  if (open) return { ...PROBLEM_BADGES[open.kind], reason: reasonOf(open) };
  const { id, state, next, job } = summary;
  const isBack = losses.length > 0 && losses.every(({ left }) => !left);
  if (isBack && state !== 'running') {
    return { verdict: 'settled', tone: 'good', reason: 'the work that was lost is back' };
  }
  if (state === 'usable' && next === 'accept') return { verdict: 'accept', tone: 'good' };
  if (state === 'bystander') return { verdict: isTurnId(id) ? 'turn' : 'receipt', tone: 'plain' };
  const reason = job && state === 'unusable' ? 'its job has moved past this attempt' : undefined;
  return { verdict: state, tone: 'plain', reason };
}

function reasonOf({ reason, finding }: Problem): string {
  if (!finding) return reason;
  const { claimed, found } = finding;
  return reasonIn({
    ...finding,
    claimed: claimed && clipMiddle(claimed, 80),
    found: clipMiddle(found, claimed ? 210 : 320),
  });
}
