// Who was at work in a tree, and what their transcripts show.
import type { GitMove } from './agent.ts';
import type { Attempt, FileState } from './dispatch.ts';
import type { PathMatcher } from './fence.ts';
import type { Snapshot } from './snapshot.ts';

/** An agent's edits and commands in one worktree, as its transcript shows them. */
export interface Activity {
  /** An edit tool wrote the file, which leaves no doubt. */
  edited: PathMatcher;
  /** Something has written the file since that edit. */
  changedSinceEdit: PathMatcher;
  /** A shell command seems to write the file. */
  shellWrote: PathMatcher;
  /** A shell command discards uncommitted work without naming files. */
  discards: boolean;
  /** The discarded work is in no stash, or in one that the agent may have dropped. */
  wipes: boolean;
  /** Git was told to put the file back as it was committed. */
  reverted: PathMatcher;
  /** The file last changed after the agent's edits, and while none of its commands ran. */
  changedWhileIdle: PathMatcher;
  /** The file last changed between the start and the end of one of its commands. */
  changedInCommand: PathMatcher;
  committed: (commit: { id: string; subject: string }) => boolean;
  madeCommits: boolean;
  /** The file last changed while a command ran that could have written it. */
  couldHaveWritten: PathMatcher;
  /** The agent ran a script, a build or another tool whose effects the transcript does not show. */
  ranCommands: boolean;
  moves: ReadonlySet<GitMove>;
  /**
   * The agent changed the file only by naming the lines to replace, and so had seen them. A file that
   * was moved is given by both its names.
   */
  patched: (...names: string[]) => boolean;
  /** The names that its `mv` commands may have given a file. */
  newNamesOf: (file: string) => string[];
  /** When it last discarded work. */
  discardedAt: number;
  /** When an edit tool last wrote each file. */
  edits: (readonly [path: string, at: number])[];
}

export interface OthersActivity extends Activity {
  /** A sibling's id, or `PARENT`. */
  who: string;
}

/** Another dispatch that was under way in the same tree. */
export interface Sibling {
  id: string;
  baseline: Snapshot;
  /** Its explicit `allow`, if it has one. */
  allow?: PathMatcher;
  /** The agent itself started it, with a brief, and so may report its work. */
  isChild: boolean;
  /** A verifier or a discovery agent, whose role keeps it inside `allow`. */
  confined: boolean;
  /** The latest grading of this writer's work. */
  attempt?: Attempt;
  /** True if it can have done nothing but what `attempt` shows. */
  finished: boolean;
}

export interface OtherWriters {
  /** The parent and a person could go on working while the agent ran. */
  background: boolean;
  /** The agent had no worktree of its own, so a person's editor may be open on this one. */
  isPersonsTree: boolean;
  siblings: Sibling[];
  /** The dispatches that were under way in the repository's other worktrees. */
  neighbours: Sibling[];
  /** Artifacts as `returnslip stamp` left them. */
  stamps: FileState[];
  /** The parent's transcript may be huge, so these are read only when there is a doubt. */
  readActivities: () => Promise<OthersActivity[]>;
}
