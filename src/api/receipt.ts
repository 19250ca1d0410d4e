import { existsSync } from 'node:fs';
import type { RunControl } from '../checks/run.ts';
import type { Attempt } from '../contract/dispatch.ts';
import type { Receipt } from '../contract/receipt.ts';
import type { Repository } from '../git/repository.ts';
import type { GradeRequest } from '../grade/request.ts';
import { hostAgents } from '../hosts/agents.ts';
import { readSubject } from '../observe/subject.ts';
import type { Dispatch } from '../store/dispatch.ts';
import { ifWritable } from '../store/files.ts';
import { jobOf } from '../store/history.ts';
import { readUndoPoints } from '../store/undo-points.ts';
import { normaliseText, refuseOversize } from '../text/read-text.ts';
import type { MadeReceipt } from './grade.ts';
import {
  agentFor,
  loadTranscript,
  locateSubject,
  withSubject,
  type SubjectOptions,
} from './subject.ts';

export interface ReceiptOptions extends SubjectOptions, RunControl {
  /** Also runs the configured checks, if files changed. */
  checks?: boolean;
  /** The agent's last message, whose statements are checked. */
  message?: string;
  /** The file that the message was read from. If it is in the worktree, it is nobody's change. */
  messageFile?: string;
  /** The path of the agent's transcript. Default: the one that the host keeps for the dispatch. */
  transcript?: string;
}

/**
 * Says what changed since a dispatch began, or since `base` (default: HEAD), and what is wrong with
 * that. It needs no report. For a dispatch of `begin` that has no verdict, it is recorded and ends the run.
 */
export async function receipt(options: ReceiptOptions = {}): Promise<Receipt> {
  const { checks, message, messageFile, transcript: named, signal, onCheck, onStep } = options;
  refuseOversize(Buffer.byteLength(message ?? ''), 'the message');
  const located = await locateSubject(options);
  const { dispatch, base = 'HEAD' } = located;
  // The host removes an agent's worktree if nothing in it has changed.
  const stored = dispatch?.lastAttempt?.receipt;
  if (stored && !existsSync(dispatch.root)) return stored;

  const transcript = await loadTranscript(dispatch, named);
  const agent = agentFor(dispatch, named);
  const made = await withSubject({ ...located, base }, (subject) =>
    makeReceipt({
      subject,
      transcript,
      ending: message === undefined ? undefined : { text: normaliseText(message), agent },
      returnFile: messageFile,
      receipt: checks ? 'checks' : 'facts',
      agents: hostAgents,
      control: { signal, onCheck, onStep },
    }),
  );
  signal?.throwIfAborted();
  if (!dispatch || !endsWithReceipt(dispatch)) return made.receipt;
  return recordIfNew(made, dispatch, located.here);
}

/** True for an open dispatch of `begin` with no verdict. Hooks and jobs end their own dispatches. */
function endsWithReceipt({ id, host, log }: Dispatch): boolean {
  const isClosed = log.isDismissed || log.isUndoPoint;
  return !host && jobOf(id) === null && !isClosed && !log.lastVerdict();
}

/** A caller that polls adds to the record only when something has changed. */
function recordIfNew(made: MadeReceipt, { log }: Dispatch, here: Repository): Receipt {
  // A check's time and output differ between two runs, so they are left out.
  const comparable = ({ receipt: each, changes, doubtful }: MadeReceipt | Attempt): string => {
    const checks = each?.checks.map(({ name, result, tests }) => [name, result, tests]);
    return JSON.stringify([{ ...each, checks }, changes, doubtful]);
  };
  const earlier = log.standingAttempt();
  // Work that was restored and then lost again gives the same receipt, but is a new loss.
  const isLostAgain = (): boolean =>
    made.receipt.findings.some(({ undo }) => undo) &&
    readUndoPoints(here).some(({ at }) => at > log.gradedAt);
  if (earlier?.receipt && comparable(earlier) === comparable(made) && !isLostAgain()) {
    return earlier.receipt;
  }
  ifWritable(() => log.append('attempt', made));
  return made.receipt;
}

/** @internal Git reads the files while the rest is loaded. */
export async function makeReceipt(request: Omit<GradeRequest, 'now'>): Promise<MadeReceipt> {
  const [now, { gradeReceipt }] = await Promise.all([
    readSubject(request.subject),
    import('./grade.ts'),
  ]);
  return gradeReceipt({ ...request, now });
}
