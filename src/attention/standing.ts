// Whether a dispatch still needs attention. `list`, `show`, `stats` and `page` all ask here.
import { isDeepStrictEqual } from 'node:util';
import type { Attempt } from '../contract/dispatch.ts';
import type { Finding, Next } from '../contract/grade.ts';
import { isLoss } from '../contract/losses.ts';
import type { Repository } from '../git/repository.ts';
import { concernsPerson, reasonIn } from '../render/person.ts';
import { NEXT_STEPS } from '../rules/judge.ts';
import { jobOf } from '../store/history.ts';
import type { Log } from '../store/log.ts';
import { hasFinishedWell, isInOwnWorkspace, isUnderWay } from './jobs.ts';
import { followLosses, type Loss } from './losses.ts';
import { Restorations } from './restorations.ts';
import { type TreeNow, withTreesNow } from './trees-now.ts';

export interface Problem {
  kind: 'loss' | 'rejected' | 'statement' | 'review' | 'ungraded';
  next: Next;
  /** One sentence, and the finding that it tells of. */
  reason: string;
  finding?: Finding;
  /** Of a loss: the files in which its command would replace newer work. */
  newer?: string[];
  /** The reasons of the same dispatch's other open problems. */
  also?: string[];
}

export interface Standing {
  /** The gravest problem that is still open. */
  open?: Problem;
  /** The losses of all its legs, whether or not the work is back. */
  losses: Loss[];
  /** The agent's files that have changed since its last grade. Null if that cannot be told. */
  moved: string[] | null;
}

type StandingOf = (log: Log) => Promise<Standing>;

/** Each worktree is read once, however many dispatches `use` asks about. */
export function withStandings<Result>(
  repository: Repository,
  use: (standingOf: StandingOf) => Promise<Result>,
): Promise<Result> {
  const restorations = new Restorations(repository);
  return withTreesNow(repository, (treeAt) =>
    use(async (log) => {
      const job = jobOf(log.id);
      const attempt = log.latest('attempt', ['start']);
      // Nothing in a job's own workspace is the user's, and the next job resets it.
      const isScratch = job !== null && isInOwnWorkspace(repository, job);
      const tree = attempt && job === null ? await treeAt(attempt.root) : undefined;
      const losses = isScratch ? [] : await followLosses(log, { treeAt, restorations });
      const moved = (attempt && (await tree?.movedSince(attempt))) ?? null;

      const isSettledJob =
        job !== null && (hasFinishedWell(repository, job) || isUnderWay(repository, job));
      const ofReturn = isSettledJob
        ? undefined
        : await problemOfReturn(log, { losses, moved, tree });
      const problems = [...losses.flatMap(problemOfLoss), ...(ofReturn ? [ofReturn] : [])];
      const [gravest, ...rest] = log.isDismissed ? [] : problems.sort(gravestFirst);
      return {
        open: gravest && { ...gravest, also: rest.map(({ reason }) => reason) },
        losses,
        moved,
      };
    }),
  );
}

/** In the order of `next`, and then a loss before anything else. */
export function gravestFirst(a: Problem, b: Problem): number {
  const byStep = NEXT_STEPS.indexOf(b.next) - NEXT_STEPS.indexOf(a.next);
  return byStep || Number(b.kind === 'loss') - Number(a.kind === 'loss');
}

function problemOfLoss({ left, newer, isDismissed }: Loss): Problem | [] {
  if (!left || isDismissed) return [];
  return { ...problemOf('loss', left), newer };
}

async function problemOfReturn(
  log: Log,
  { losses, moved, tree }: Omit<Standing, 'open'> & { tree?: TreeNow },
): Promise<Problem | undefined> {
  // An agent that is at work may yet mend its report.
  if (log.isRunning || log.isUndoPoint) return undefined;
  const attempts = log.all('attempt', ['start', 'dismissed']).map((entry) => log.read(entry));
  const verdict = log.lastVerdict();
  const rejection = verdict && attempts.includes(verdict) && rejectionIn(verdict, losses);
  if (rejection) return problemOf('rejected', rejection);

  const last = attempts.at(-1);
  const isOfJob = jobOf(log.id) !== null;
  if (last && !isOfJob && (await hasMovedOn(last, moved, tree))) return undefined;
  const isUngraded = log.has('ungraded', ['start', 'dismissed', 'attempt']);
  if (isUngraded || (isOfJob && !log.gradedAt)) {
    const reason = log.latest('ungraded')?.reason ?? 'the agent ended with no return';
    return { kind: 'ungraded', next: 'review', reason: reason.replace(/\.$/, '') };
  }
  return doubtIn(log, attempts);
}

/** A false statement or another finding that someone has to look at. An error comes first. */
function doubtIn(log: Log, attempts: Attempt[]): Problem | undefined {
  const isReceipt = attempts.at(-1)?.receipt !== undefined;
  const needsLook = (finding: Finding): boolean =>
    isReceipt ? concernsPerson(finding) : finding.next === 'review';
  const doubts = standingFindings(log, attempts).filter((each) => needsLook(each) && !isLoss(each));
  const statement = doubts.find(({ code }) => code === 'statement-false');
  if (statement && doubts[0]!.severity !== 'error') return problemOf('statement', statement);
  return doubts[0] && problemOf('review', doubts[0]);
}

/**
 * The findings of the last attempt. A shell may ask for a receipt again without `--message` or
 * `--checks`, so there the findings of earlier receipts for the same changes still stand.
 */
function standingFindings(log: Log, attempts: Attempt[]): Finding[] {
  const last = attempts.at(-1);
  if (!last?.receipt || log.latest('start')!.host) return last?.grade.findings ?? [];
  return attempts
    .filter(({ receipt, changes }) => receipt && isDeepStrictEqual(changes, last.changes))
    .toReversed()
    .flatMap(({ grade }) => grade.findings);
}

/** An error that is neither a loss, nor only about the files that were lost. */
function rejectionIn({ grade }: Attempt, losses: Loss[]): Finding | undefined {
  const lost = new Set(losses.flatMap(({ finding }) => finding.paths ?? []));
  const isOfLoss = (finding: Finding): boolean =>
    isLoss(finding) ||
    (finding.code === 'file-unclaimed' && finding.paths?.every((path) => lost.has(path)) === true);
  return grade.findings.find((finding) => finding.severity === 'error' && !isOfLoss(finding));
}

/** Whether the agent's files have changed or its worktree is gone. If it changed none, any file counts. */
async function hasMovedOn(
  attempt: Attempt,
  moved: string[] | null,
  tree?: TreeNow,
): Promise<boolean> {
  if (!tree) return true;
  if (attempt.changes.length) return Boolean(moved?.length);
  return (await tree.changedSince(attempt))?.length !== 0;
}

function problemOf(kind: Problem['kind'], finding: Finding): Problem {
  return { kind, next: finding.next, reason: reasonIn(finding), finding };
}
