// Finds the stored grade that belongs to a return, so that no return is graded twice.
import type { Attempt } from '../contract/dispatch.ts';
import type { Grade } from '../contract/grade.ts';
import type { ReturnEvent } from '../contract/host.ts';
import { hasReport } from '../report/has-report.ts';
import type { Log } from '../store/log.ts';
import type { Outcome } from './grade-agent.ts';

type StoredOutcome = Outcome & { attempt?: Attempt; isOfEarlierLeg?: boolean };

/** The host rewraps a message, and adds backslashes to text that looks like its own markup. */
export function isSameMessage({ message }: Attempt, other: string): boolean {
  const bare = (text: string): string => text.replace(/[\s\\]/g, '');
  return bare(message) === bare(other);
}

/** A result that is handed back early arrives a second time, as a notification. */
export function wasToldAtHandBack(log: Log): boolean {
  return log.has('handed-back', ['start', 'leg', 'attempt']);
}

export function storedOutcome(
  log: Log,
  { cutOff, early, message }: ReturnEvent,
): StoredOutcome | undefined {
  // A run that was cut off fired no stop event, so any stored grade is of older work.
  if (cutOff !== undefined) return undefined;
  const attempt = log.standingAttempt();
  // After a hand-back, the final result holds no report, and stands for the one that was graded.
  const mustMatch = early || hasReport(message);
  if (attempt && (!mustMatch || isSameMessage(attempt, message))) {
    return { kind: 'graded', grade: attempt.grade, attempt };
  }
  if (early) return undefined;

  const ungraded = log.latest('ungraded', ['start', 'leg', 'sent-back', 'attempt']);
  if (ungraded) return { kind: 'ungraded', reason: ungraded.reason ?? '' };
  const past = attemptOfEarlierLeg(log, message);
  return past && { kind: 'graded', grade: past.grade, attempt: past, isOfEarlierLeg: true };
}

/** The grades of this leg that the agent was sent back with. */
export function gradesSentBack(log: Log): Grade[] {
  const events = log.inThisLeg(['attempt', 'sent-back']);
  return log
    .inThisLeg('attempt')
    .filter((entry) => events[events.indexOf(entry) + 1]?.kind === 'sent-back')
    .map((entry) => log.read(entry).grade);
}

/** A notification can arrive after the agent was resumed. It then belongs to an earlier leg. */
function attemptOfEarlierLeg(log: Log, message: string): Attempt | undefined {
  if (!hasReport(message)) return undefined;
  const resumedAt = log.all('leg', ['start']).at(-1)?.at ?? 0;
  return log
    .all('attempt', ['start'])
    .filter(({ at }) => at < resumedAt)
    .map((entry) => log.read(entry))
    .findLast((attempt) => isSameMessage(attempt, message));
}
