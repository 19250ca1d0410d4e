import { Type, type Static } from 'typebox';

/** A file as git sees it, or null where there is none. */
export const Entry = Type.Union([
  Type.Object({
    mode: Type.String(),
    /** A blob or submodule commit, or `stat:…` for a file whose content was not read. */
    oid: Type.String(),
  }),
  Type.Null(),
]);
export type Entry = Static<typeof Entry>;

export const DirtyFile = Type.Object({
  path: Type.String(),
  committed: Entry,
  disk: Entry,
  /** The blob of its exact bytes, before any filter. Kept in baselines, for `restore`. */
  raw: Type.Optional(Type.String()),
  /** Its permission bits, of which git knows only one. Kept with `raw`. */
  permissions: Type.Optional(Type.Number()),
  /** In a baseline: it held git's conflict markers, or was staged for an unfinished merge. */
  merging: Type.Optional(Type.Enum(['conflicted', 'staged'])),
});
export type DirtyFile = Static<typeof DirtyFile>;

/** Enough of a SQLite database to know it again, and none of its content. */
const DatabaseMarks = Type.Object({
  /** Grows with each transaction and each change of the schema. */
  writes: Type.Number(),
  /** Its size without the free pages, which is about what a `VACUUM` leaves. */
  used_bytes: Type.Number(),
  /** Short hashes of a sample of its rows. */
  rows: Type.Array(Type.String()),
});
export type DatabaseMarks = Static<typeof DatabaseMarks>;

const IgnoredFile = Type.Object({
  path: Type.String(),
  size: Type.Number(),
  modified_at: Type.Number(),
  permissions: Type.Number(),
  /** Its inode and time of birth. A new file is often given the inode of one just removed. */
  identity: Type.Optional(Type.String()),
  database: Type.Optional(DatabaseMarks),
  /** The blob of its bytes, if a copy was kept. */
  raw: Type.Optional(Type.String()),
});
export type IgnoredFile = Static<typeof IgnoredFile>;

/** The ignored files that are taken to be the user's own, and not a tool's. */
export const IgnoredFiles = Type.Object({
  files: Type.Array(IgnoredFile),
  /** The files and folders that were past the limits, wholly or in part. */
  unwatched: Type.Array(Type.String()),
});
export type IgnoredFiles = Static<typeof IgnoredFiles>;

const Commit = Type.Union([Type.String(), Type.Null()]);

/** One repository's files: HEAD's tree, overlaid with whatever differs from it on disk. */
const Tree = Type.Object({
  /** Empty for the worktree itself; `vendor/lib/` for a submodule or nested repository. */
  prefix: Type.String(),
  head: Commit,
  dirty: Type.Array(DirtyFile),
  /** Ignored paths. A folder that a rule matches whole stands for its content, as `build/`. */
  ignored: Type.Array(Type.String()),
  /** The versions that only the index holds: neither HEAD nor the disk has them. */
  staged: Type.Optional(
    Type.Array(Type.Object({ path: Type.String(), before: Entry, after: Entry })),
  ),
  /** The paths that git was not permitted to look at. A folder ends with a slash. */
  unreadable: Type.Optional(Type.Array(Type.String())),
});
export type Tree = Static<typeof Tree>;

export const Snapshot = Type.Object({
  /** Milliseconds since the epoch. */
  taken_at: Type.Number(),
  branch: Type.Union([Type.String(), Type.Null()]),
  top: Tree,
  nested: Type.Array(Tree),
});
export type Snapshot = Static<typeof Snapshot>;

/** The state of the repository beyond its files, to tell later what is new. */
export const RefsAtStart = Type.Object({
  /** The commits that branches, tags and remote-tracking refs pointed at. */
  tips: Type.Array(Type.String()),
  /** The tip of each branch, by its full name. The first release recorded no optional key. */
  branches: Type.Optional(Type.Unsafe<Record<string, string>>(Type.Object({}))),
  stashes: Type.Optional(Type.Array(Type.Object({ id: Type.String(), subject: Type.String() }))),
  /** The merge, rebase or cherry-pick that was under way. */
  unfinished: Type.Optional(Type.Union([Type.String(), Type.Null()])),
  worktrees: Type.Array(Type.Object({ root: Type.String(), head: Commit })),
  /** The newest entry of HEAD's reflog. */
  reflog: Type.Union([Type.String(), Type.Null()]),
  /** The text of `info/exclude`. */
  exclude: Type.String(),
});
export type RefsAtStart = Static<typeof RefsAtStart>;
