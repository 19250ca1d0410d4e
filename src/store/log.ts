// A dispatch's folder holds one file per event, named by time and kind. Writers never wait for
// each other, and a listing alone tells what state the dispatch is in.
import path from 'node:path';
import type { Events } from '../contract/dispatch.ts';
import { ReturnslipError } from '../contract/errors.ts';
import { LIMITS } from '../contract/limits.ts';
import { isAttempt, isLeg, isMark, isStart, isTerms } from '../contract/record-validators.ts';
import type { Repository } from '../git/repository.ts';
import { namesIn } from '../system/files.ts';
import { randomName } from '../system/random-name.ts';
import { clip, someOf } from '../text/safe-text.ts';
import { changedSomething } from './changed-something.ts';
import { withMarks } from './credential-marks.ts';
import { isSafeName, readRecord, stateFolder, writeRecord } from './files.ts';

/** Typed in place of an id, it means the latest dispatch that changed something. */
export const LAST = 'last';
export const TURN_PREFIX = 'turn-';

type Kind = keyof Events;

interface LogEntry<K extends Kind = Kind> {
  kind: K;
  /** Milliseconds since the epoch. */
  at: number;
  file: string;
}

/** As in `1767225600000.sent-back.3fa9c2d41b07.json`. */
const EVENT_FILE = /^(\d+)\.([a-z-]+)\.\w+\.json$/;
const VALIDATORS: Partial<Record<Kind, (value: unknown) => boolean>> = {
  start: isStart,
  terms: isTerms,
  leg: isLeg,
  attempt: isAttempt,
};

export class Log {
  readonly id: string;
  readonly folder: string;
  /** Oldest first. */
  readonly entries: LogEntry[];
  /** The events read so far. An event never changes once it is written. */
  readonly #events = new Map<LogEntry, unknown>();

  /** Opens the log of an id. It is empty if nothing was recorded under it. */
  constructor(repository: Repository, id: string) {
    if (!isSafeName(id)) throw unknownDispatch(repository, id);
    this.id = id;
    this.folder = stateFolder(repository, 'dispatches', id);
    this.entries = namesIn(this.folder).flatMap((name) => {
      const [, at, kind] = EVENT_FILE.exec(name) ?? [];
      return kind ? { kind: kind as Kind, at: Number(at), file: path.join(this.folder, name) } : [];
    });
  }

  append<K extends Kind>(kind: K, event: Omit<Events[K], 'version'>): void {
    // Later than the one before, even within a millisecond or after the clock was set back.
    const at = Math.max(Date.now(), (this.entries.at(-1)?.at ?? 0) + 1);
    const file = path.join(this.folder, `${at}.${kind}.${randomName()}.json`);
    writeRecord(file, { ...withMarks(event), version: 1 });
    this.entries.push({ kind, at, file });
  }

  /** Keeps the first description of the task that it is given. */
  describe(task = '', model?: string): void {
    const [line] = task.trim().split('\n');
    if (line && !this.has('described')) {
      this.append('described', { task: clip(line, 200), model });
    }
  }

  /** The entries of some kinds. With `since`, only those after the last entry of one of its kinds. */
  all<K extends Kind>(kinds: K | K[], since: Kind[] = []): LogEntry<K>[] {
    const from = this.entries.findLastIndex(({ kind }) => since.includes(kind)) + 1;
    const wanted = new Set<Kind>(typeof kinds === 'string' ? [kinds] : kinds);
    return this.entries.slice(from).filter((entry): entry is LogEntry<K> => wanted.has(entry.kind));
  }

  has(kinds: Kind | Kind[], since: Kind[] = []): boolean {
    return this.all(kinds, since).length > 0;
  }

  inThisLeg<K extends Kind>(kinds: K | K[]): LogEntry<K>[] {
    return this.all(kinds, ['start', 'leg']);
  }

  read<K extends Kind>(entry: LogEntry<K>): Events[K] {
    const isValid = (VALIDATORS[entry.kind] ?? isMark) as (value: unknown) => value is Events[K];
    const event = (this.#events.get(entry) as Events[K]) ?? readRecord(entry.file, isValid);
    this.#events.set(entry, event);
    if (event) return event;
    throw new ReturnslipError('dispatch', `dispatch ${this.id} was removed while it was in use.`);
  }

  latest<K extends Kind>(kind: K, since: Kind[] = []): Events[K] | undefined {
    const entry = this.all(kind, since).at(-1);
    return entry && this.read(entry);
  }

  /** The last grade of this leg, unless the agent was sent back after it. */
  standingAttempt(): Events['attempt'] | undefined {
    return this.latest('attempt', ['start', 'leg', 'sent-back', 'ungraded']);
  }

  /** The last grade with a verdict. A receipt has none, nor has a usable grade that `ungraded` follows. */
  lastVerdict(): Events['attempt'] | undefined {
    const events = this.all(['attempt', 'ungraded'], ['start']);
    const entry = this.all('attempt', ['start']).findLast((each) => {
      if (this.read(each).receipt) return false;
      const hasNoVerdict = events[events.indexOf(each) + 1]?.kind === 'ungraded';
      return !hasNoVerdict || this.read(each).grade.status === 'unusable';
    });
    return entry && this.read(entry);
  }

  /** When the run ended, or nothing while the agent may still be at work. */
  get endedAt(): number | undefined {
    const endings = this.all(
      ['attempt', 'stopped', 'ungraded', 'dismissed', 'restored'],
      ['start', 'leg', 'sent-back'],
    );
    return endings[0]?.at;
  }

  get activeAt(): number {
    return this.entries.at(-1)?.at ?? 0;
  }

  get gradedAt(): number {
    return this.all('attempt').at(-1)?.at ?? 0;
  }

  get isRecent(): boolean {
    return Date.now() - this.activeAt < LIMITS.abandonedAfterHours * 3_600_000;
  }

  /** The dispatch has not ended, and has not been silent for so long that it counts as abandoned. */
  get isRunning(): boolean {
    return this.endedAt === undefined && this.isRecent;
  }

  /** The record is no agent's. It holds the files that `restore` or `jobs apply` replaced. */
  get isUndoPoint(): boolean {
    return this.has('restored');
  }

  /** A dismissal holds until the agent is resumed or graded again. */
  get isDismissed(): boolean {
    return this.has('dismissed', ['start', 'leg', 'attempt']);
  }
}

/** Visits every dispatch. One whose record is damaged or too new is named, and stops no other. */
export function readEachLog<Value>(
  repository: Repository,
  visit: (log: Log) => Value,
  { unstarted = false, turns = true } = {},
): { values: Value[]; skipped: string[] } {
  const values: Value[] = [];
  const skipped: string[] = [];
  for (const id of dispatchIds(repository).filter((each) => turns || !isTurnId(each))) {
    try {
      const log = new Log(repository, id);
      const isWanted = unstarted ? log.entries.length > 0 : log.has('start');
      if (isWanted) values.push(visit(log));
    } catch (error) {
      if (!(error instanceof ReturnslipError)) throw error;
      skipped.push(error.message);
    }
  }
  return { values, skipped };
}

export function isTurnId(id: string): boolean {
  return id.startsWith(TURN_PREFIX);
}

/** The latest dispatch whose grade found a change. An undo point has no grade. */
export function lastLog(repository: Repository): Log | undefined {
  const logs = readEachLog(repository, (log) => log).values;
  return logs
    .sort((a, b) => b.gradedAt - a.gradedAt)
    .find((log) => {
      const attempt = log.latest('attempt', ['start']);
      // A turn in another worktree belongs to another session, which a person here does not mean.
      const isMeant = !isTurnId(log.id) || attempt?.root === repository.root;
      return attempt && isMeant && changedSomething(attempt);
    });
}

/** Finds a dispatch by its id, by a prefix that only it has, or as `last`. */
export function findLog(repository: Repository, id: string): Log {
  if (id === LAST) {
    const last = lastLog(repository);
    if (last) return last;
    const cause = `no recorded dispatch in ${repository.root} has changed anything`;
    throw new ReturnslipError('dispatch', `${cause}. \`returnslip list\` shows what there is.`);
  }
  const exact = new Log(repository, id);
  if (exact.has('start')) return exact;
  // A job's id stands for its dispatch.
  const matches = dispatchIds(repository).filter(
    (name) => name.startsWith(id) || name.startsWith(`job-${id}-`),
  );
  if (matches.length > 1) {
    throw new ReturnslipError(
      'dispatch',
      `${id} could be dispatch ${someOf(matches)}. Give more of the id.`,
    );
  }
  const found = matches[0] === undefined ? undefined : new Log(repository, matches[0]);
  if (!found?.has('start')) throw unknownDispatch(repository, id);
  return found;
}

export function dispatchIds(repository: Repository): string[] {
  return namesIn(stateFolder(repository, 'dispatches')).filter(isSafeName);
}

function unknownDispatch({ root }: Repository, id: string): ReturnslipError {
  return new ReturnslipError(
    'dispatch',
    `unknown dispatch ${id} in ${root}. Use the id that \`returnslip begin\` printed there.`,
  );
}
