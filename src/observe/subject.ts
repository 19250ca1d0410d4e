// The kinds of work that can be graded.
import type { Snapshot } from '../contract/snapshot.ts';
import type { ObjectStore } from '../git/objects.ts';
import { snapshotOfFolder } from '../git/plain-folder.ts';
import { snapshotFor, type Dispatch } from '../store/dispatch.ts';

export type Subject = { store: ObjectStore } & (
  | { kind: 'dispatch'; dispatch: Dispatch }
  /** A job's dispatch in a folder outside git. */
  | { kind: 'folder'; dispatch: Dispatch }
  /** The worktree, against the merge base of `base` and HEAD. */
  | { kind: 'range'; base: string }
  /**
   * A branch's commits since it left `base`, as CI has them. Its report was written on another
   * machine, maybe before anyone committed or pushed. The checks run in the worktree, which may
   * hold the branch merged with what `base` has gained since.
   */
  | { kind: 'branch'; base: string; content: Snapshot; isMerged: boolean }
  /** The worktree, against a baseline that has to be inferred. */
  | { kind: 'unrecorded' }
  /** A commit with a patch laid over it. No worktree holds this. */
  | { kind: 'patch'; content: Snapshot }
  /** The commit that is being made. `amended` are the files of the commit that it replaces. */
  | { kind: 'staged'; content: Snapshot; amended: string[] }
);

export function dispatchOf(subject: Subject): Dispatch | undefined {
  return 'dispatch' in subject ? subject.dispatch : undefined;
}

/** The subject's files as they are now. */
export async function readSubject(subject: Subject): Promise<Snapshot> {
  switch (subject.kind) {
    case 'folder':
      return snapshotOfFolder(subject.dispatch.root, subject.dispatch.snapshot);
    case 'branch':
    case 'patch':
    case 'staged':
      return subject.content;
    default:
      return snapshotFor(subject.store, dispatchOf(subject));
  }
}
