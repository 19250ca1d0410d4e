// A dispatch is stored as a series of events. These are their formats.
import { type Static, type TUnsafe, Type } from 'typebox';
import type { Brief } from './brief.ts';
import type { Config } from './config.ts';
import { type Grade, Usage } from './grade.ts';
import { DirtyFile, Entry, IgnoredFiles, RefsAtStart, Snapshot } from './snapshot.ts';
import type { Receipt } from './receipt.ts';

const version = Type.Literal(1);
const Strings = Type.Array(Type.String());

/** A value that was validated before it was stored. A later version may have added keys to it. */
const Checked = <Value>(): TUnsafe<Value> => Type.Unsafe<Value>({ type: 'object' });

const FileState = Type.Object({ path: Type.String(), entry: Entry });
export type FileState = Static<typeof FileState>;

/** Where a credential stands: in a kept blob's text or, with no blob, in the event's own. */
const CredentialMark = Type.Object({
  from: Type.Integer(),
  to: Type.Integer(),
  blob: Type.Optional(Type.String()),
});
export type CredentialMark = Static<typeof CredentialMark>;
const credentials = Type.Optional(Type.Array(CredentialMark));

/** The state that was frozen before the agent ran. All evidence is measured against it. */
export const Start = Type.Object({
  version,
  root: Type.String(),
  /** Null if the config could not be read. The baseline is worth keeping all the same. */
  config: Type.Union([Checked<Config>(), Type.Null()]),
  snapshot: Snapshot,
  landmarks: RefsAtStart,
  ignored: Type.Optional(IgnoredFiles),
  /** Set on a dispatch that a hook recorded. `session` is the parent session's transcript. */
  host: Type.Optional(
    Type.Object({
      name: Type.Optional(Type.String()),
      agent_type: Type.String(),
      session: Type.String(),
      /** The dispatch is one turn of the session's main agent, and no subagent's. */
      is_turn: Type.Optional(Type.Boolean()),
      /** Of a turn: what the person asked for, and the size of the transcript before it. */
      prompt: Type.Optional(Type.String()),
      offset: Type.Optional(Type.Integer({ minimum: 0 })),
    }),
  ),
});
export type Start = Static<typeof Start>;

/** The terms that the agent must keep. The latest are in force. A bystander's dispatch has none. */
export const Terms = Type.Object({
  version,
  credentials,
  brief: Checked<Brief>(),
  /** From the agent's definition. Any one of the tokens will do. */
  agent: Type.Optional(Type.Object({ name: Type.String(), tokens: Strings, extensions: Strings })),
  /** A brief was given. It may have been empty. */
  is_briefed: Type.Optional(Type.Boolean()),
  /** Neither a brief nor its definition holds the agent, but only the config's `agents`. */
  by_config_only: Type.Optional(Type.Boolean()),
  /** The name under which the parent can message the agent. */
  nickname: Type.Optional(Type.String()),
  /** The artifact's files at the dispatch. A hook takes the baseline before it knows of them. */
  watched: Type.Optional(Type.Object({ root: Type.String(), files: Type.Array(DirtyFile) })),
});
export type Terms = Static<typeof Terms>;

/** A resume, with what others did while the agent was stopped. */
export const Leg = Type.Object({
  version,
  snapshot: Snapshot,
  /** Whether the work so far was reported in a usable return, and so need not be again. */
  settled: Type.Boolean(),
  between: Type.Array(Type.Object({ path: Type.String(), before: Entry, after: Entry })),
  /** The agent's changes, as the leg before left them. */
  own: Type.Array(FileState),
  /** Files of the agent's that someone else has changed since. */
  overwritten: Strings,
  /** The commits that came into HEAD's history meanwhile, and those that left it. */
  commits: Strings,
  dropped: Strings,
  /** The refs at the resume. */
  landmarks: Type.Optional(RefsAtStart),
  /** The ignored files to grade this leg against, and those that others changed meanwhile. */
  ignored: Type.Optional(IgnoredFiles),
  ignored_between: Type.Optional(Strings),
});
export type Leg = Static<typeof Leg>;

/** One grading of a return. */
export const Attempt = Type.Object({
  version,
  credentials,
  grade: Type.Unsafe<Grade>(
    Type.Object({ findings: Type.Array(Type.Object({})), claims: Type.Array(Type.Object({})) }),
  ),
  /** The agent's own text. */
  message: Type.String(),
  root: Type.String(),
  snapshot: Snapshot,
  /** The agent's changes and commits, as it left them. */
  changes: Type.Array(FileState),
  commits: Strings,
  /** Changes that may be the agent's. */
  doubtful: Type.Array(FileState),
  /** The files whose content is the agent's writing, for a later turn to know its own work by. */
  written: Type.Optional(Type.Array(FileState)),
  /** The ignored files that the agent changed or may have harmed, by size and time. */
  ignored: Type.Optional(Type.Array(FileState)),
  /** The files that the checks left on disk, so that no later grading takes them for the agent's. */
  check_output: Type.Array(FileState),
  /** From the agent's transcript. */
  model: Type.Optional(Type.String()),
  /** Set where no report was owed. `grade` then says nothing of one. */
  receipt: Type.Optional(Checked<Receipt>()),
});
export type Attempt = Static<typeof Attempt>;

/** A small event. Its kind, such as `dismissed`, says most of what there is to say. */
export const Mark = Type.Object({
  version,
  credentials,
  reason: Type.Optional(Type.String()),
  task: Type.Optional(Type.String()),
  usage: Type.Optional(Usage),
  snapshot: Type.Optional(Snapshot),
  paths: Type.Optional(Strings),
  /** Of an undo point: the record that `restore` read, and whether it took the agent's versions. */
  source: Type.Optional(Type.String()),
  graded: Type.Optional(Type.Boolean()),
  /** Of a job's dispatch: the model that the engine was asked for. */
  model: Type.Optional(Type.String()),
});
export type Mark = Static<typeof Mark>;

export interface Events {
  start: Start;
  terms: Terms;
  leg: Leg;
  attempt: Attempt;
  /** The task, in a few words. */
  described: Mark;
  /** The findings went back to the agent, which is running again. */
  'sent-back': Mark;
  /** The report reached the parent before the agent stopped. */
  'handed-back': Mark;
  /** No verdict was possible, for the given reason. */
  ungraded: Mark;
  /** The run ended, with the usage that the host gave. */
  stopped: Mark;
  /** The verdict was written into the artifact, which left the worktree as in the snapshot. */
  stamped: Mark;
  /** The person got its line before the parent got its result. */
  told: Mark;
  dismissed: Mark;
  /** This record is no agent's. It holds what `restore` overwrote at these paths. */
  restored: Mark;
}
