// One job's folder: its plan, its events, who runs it, and how it ended.
import { appendFileSync, existsSync } from 'node:fs';
import path from 'node:path';
import type { Grade } from '../contract/grade.ts';
import type { Evidence, JobEvent, JobResult } from '../contract/job-result.ts';
import { parseStored, readRecord, writeRecord, writeRecordOnce } from '../store/files.ts';
import { textIfFile } from '../system/files.ts';
import type { ProcessIdentity } from '../system/process-identity.ts';
import { clip } from '../text/safe-text.ts';
import { artifactsIn, type Artifacts } from './artifacts.ts';
import type { Plan, Role } from './plan.ts';

/** The most characters of any one text in an event or in the evidence. */
export const LONGEST_TEXT = 280;

export interface Workspace {
  /** `stable` is our own clone, `in-place` a worktree of the caller's, `plain` a folder outside git. */
  kind: 'stable' | 'in-place' | 'plain';
  root: string;
  base: string | null;
}

/** Writing this record ends a job. It holds the last event too, so that one atomic write does both. */
export interface Ending {
  event: JobEvent;
  evidence: Evidence;
  /** Set where set-up failed, which a caller gets as an error and not as a result. */
  error?: string;
  grade?: Grade;
}

export interface QueueEntry {
  file: string;
  /** The commit that the job was submitted for. HEAD may move while it waits. */
  base?: string;
}

/** Each record is the file NAME.json in the job's folder. */
interface Records {
  plan: { plan: Plan };
  /** Written once the job has its workspace. */
  place: Workspace;
  /** A job with a `ticket` and no `place` is waiting in the queue. */
  ticket: QueueEntry;
  /** The process that is in charge of the job: its submitter at first, then its runner. */
  owner: ProcessIdentity;
  /** The engine or check that was started last. */
  child: ProcessIdentity;
  /** Asks the runner to stop. */
  cancel: object;
  ending: Ending;
}

const REQUIRED_KEYS: Record<keyof Records, string[]> = {
  plan: ['plan'],
  place: ['kind', 'root'],
  ticket: ['file'],
  owner: ['pid'],
  child: ['pid'],
  cancel: [],
  ending: ['event', 'evidence'],
};

function hasSchemaVersion<Value>(value: unknown): value is Value {
  return (value as { schema_version?: unknown } | undefined)?.schema_version === 1;
}

type EventDraft = Pick<JobEvent, 'type' | 'data'> & { role?: Role; attempt?: number };

export class Job {
  readonly id: string;
  readonly artifacts: Artifacts;
  #plan: Plan | undefined;

  constructor(directory: string) {
    this.id = path.basename(directory);
    this.artifacts = artifactsIn(directory);
  }

  get exists(): boolean {
    return existsSync(this.file('plan.json'));
  }

  /** The `.git` of the caller's repository, in whose state the job is kept. */
  get commonDir(): string {
    return path.resolve(this.artifacts.directory, '..', '..', '..');
  }

  get plan(): Plan {
    return (this.#plan ??= this.read('plan')!.plan);
  }

  file(...names: string[]): string {
    return path.join(this.artifacts.directory, ...names);
  }

  read<Name extends keyof Records>(name: Name): Records[Name] | undefined {
    const isWhole = (value: unknown): value is Records[Name] =>
      (value as { version?: unknown } | undefined)?.version === 1 &&
      REQUIRED_KEYS[name].every((key) => key in (value as object));
    return readRecord(this.file(`${name}.json`), isWhole);
  }

  write<Name extends Exclude<keyof Records, 'ending'>>(name: Name, record: Records[Name]): void {
    writeRecord(this.file(`${name}.json`), { ...record, version: 1 });
  }

  /** Of several processes that end a job at once, the first counts. */
  end(draft: EventDraft, ending: Omit<Ending, 'event'>): void {
    const record = { ...ending, event: this.#nextEvent(draft), version: 1 } as const;
    writeRecordOnce(this.file('ending.json'), record);
  }

  /** Only the job's owner may call this. */
  emit(draft: EventDraft): void {
    appendFileSync(this.file('events.jsonl'), `${JSON.stringify(this.#nextEvent(draft))}\n`);
  }

  result(): JobResult {
    const file = this.file('result.json');
    return parseStored(textIfFile(file), file, hasSchemaVersion<JobResult>);
  }

  /** A line that a kill cut short has no line feed, and is no event. */
  loggedEvents(): JobEvent[] {
    const file = this.file('events.jsonl');
    const lines = textIfFile(file).split('\n').slice(0, -1);
    return lines.map((line) => parseStored(line, file, hasSchemaVersion<JobEvent>));
  }

  #nextEvent({ type, data, role = this.plan.role, attempt = 0 }: EventDraft): JobEvent {
    const sequence = this.loggedEvents().length + 1;
    const bounded = Object.entries(data).map(
      ([key, value]) =>
        [key, typeof value === 'string' ? clip(value, LONGEST_TEXT) : value] as const,
    );
    return {
      schema_version: 1,
      event_id: `${this.id}-${sequence}`,
      job_id: this.id,
      sequence,
      type,
      at: new Date().toISOString(),
      role,
      attempt,
      data: Object.fromEntries(bounded),
    };
  }
}
