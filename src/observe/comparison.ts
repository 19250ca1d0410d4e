// Finds the baseline that a subject is compared with.
import path from 'node:path';
import { ReturnslipError } from '../contract/errors.ts';
import type { Baseline } from '../contract/grade.ts';
import type { DirtyFile, IgnoredFiles, RefsAtStart, Snapshot } from '../contract/snapshot.ts';
import { mergeBaseWith, parentOf } from '../git/base.ts';
import type { RecordedRefs } from '../git/history.ts';
import { borrowing, type ObjectStore } from '../git/objects.ts';
import { findCommit, readReflog, resolveCommit } from '../git/refs.ts';
import { snapshotOfCommit } from '../git/snapshot.ts';
import { type Dispatch, ignoredFilesOf } from '../store/dispatch.ts';
import type { TimeSpan } from './file-times.ts';
import { carryForward, type Legs, observeLegs } from './legs.ts';
import { factsOf, type SubjectFacts } from './subject-facts.ts';
import { dispatchOf, type Subject } from './subject.ts';

/**
 * The refs, index and ignored files that the agent could lose. After a usable return and a resume,
 * they are as the resume found them, so that no loss is reported twice.
 */
export interface AtRisk {
  refs: RefsAtStart;
  snapshot: Snapshot;
  ignored?: IgnoredFiles;
  /** The times of earlier gradings. A file that was written during one is the checks' output. */
  gradings: () => TimeSpan[];
}

/** One worktree, at the baseline and now. */
export interface Comparison {
  subject: SubjectFacts;
  store: ObjectStore;
  root: string;
  baseline: Baseline;
  before: Snapshot;
  now: Snapshot;
  refsAtStart?: RecordedRefs;
  /** Other people's work that was uncommitted when the agent started. */
  uncommitted: DirtyFile[];
  /** Set only for the worktree that a dispatch took its snapshot of. */
  atRisk?: AtRisk;
  legs?: Legs;
  /** The files of a commit that is being amended, which a report may list as well. */
  amended?: string[];
  /** `before` is a guess, so uncommitted changes may be older than the run. */
  isInferred: boolean;
}

/** `lastCommit` is the sha that the report gives. With no dispatch or base, its parent is the baseline. */
export async function resolveComparison(
  subject: Subject,
  now: Snapshot,
  lastCommit?: string,
): Promise<Comparison> {
  const facts = factsOf(subject);
  const { repository } = subject.store;
  const { root } = repository;
  const { head } = now.top;
  const nested = [...(dispatchOf(subject)?.snapshot.nested ?? []), ...now.nested];
  const folders = new Set(nested.map(({ prefix }) => path.join(root, prefix)));
  const store = await borrowing(subject.store, [...folders]);
  const against = (source: Baseline['source'], commit: string | null): Comparison => ({
    subject: facts,
    store,
    root,
    now,
    uncommitted: [],
    isInferred: source === 'head' || source === 'commit-parent',
    baseline: { source, commit },
    before: snapshotOfCommit(commit),
  });

  switch (subject.kind) {
    case 'dispatch':
    case 'folder': {
      const { snapshot, landmarks, legs } = subject.dispatch;
      await requireBaseline(root, snapshot.top.head, head);
      return {
        ...against('dispatch', snapshot.top.head),
        ...carryForward(snapshot, legs),
        refsAtStart: { ...landmarks, takenAt: snapshot.taken_at },
        atRisk: facts.isRecorded ? atRiskIn(subject.dispatch) : undefined,
        legs: await observeLegs(root, legs, now),
      };
    }
    case 'range':
    case 'branch':
      return against('base', await mergeBaseWith(repository, subject.base, head));
    case 'patch':
      return against('base', head);
    case 'staged':
      return { ...against('index', head), amended: subject.amended };
    case 'unrecorded': {
      const commit = await findCommit(root, lastCommit, head);
      if (!commit) return against('head', head);
      return against('commit-parent', await parentOf(repository, commit));
    }
  }
}

/** A worktree that a dispatch has no snapshot of is compared with the commit that it began at. */
export async function compareOtherWorktree(
  home: Comparison,
  store: ObjectStore,
  now: Snapshot,
): Promise<Comparison> {
  const { root } = store.repository;
  const known = home.refsAtStart?.worktrees.find((worktree) => worktree.root === root);
  const before = await startOfWorktree(root, home.before, known);
  return {
    subject: home.subject,
    store,
    root,
    now,
    uncommitted: [],
    baseline: { source: 'dispatch', commit: before.top.head },
    before,
    refsAtStart: home.refsAtStart && { ...home.refsAtStart, reflog: null },
    isInferred: known !== undefined,
  };
}

/** `known` is the worktree as the dispatch found it. It is absent for one that was made later. */
export async function startOfWorktree(
  root: string,
  { top, taken_at }: Snapshot,
  known?: { head: string | null },
): Promise<Snapshot> {
  // The first entry of a worktree's reflog is the commit that it was made at.
  const start = known ? known.head : ((await readReflog(root))[0]?.to ?? top.head);
  return { ...snapshotOfCommit(start), taken_at };
}

function atRiskIn(dispatch: Dispatch): AtRisk {
  const { landmarks = dispatch.landmarks, snapshot } =
    dispatch.legs.findLast(({ settled }) => settled) ?? dispatch;
  const { log } = dispatch;
  const gradings: AtRisk['gradings'] = () =>
    log.all('attempt').map((entry) => ({ from: log.read(entry).snapshot.taken_at, to: entry.at }));
  return { refs: landmarks, snapshot, ignored: ignoredFilesOf(dispatch), gradings };
}

async function requireBaseline(
  root: string,
  commit: string | null,
  head: string | null,
): Promise<void> {
  if (commit === null || commit === head || (await resolveCommit(root, commit))) return;
  throw new ReturnslipError(
    'dispatch',
    `the baseline commit ${commit.slice(0, 12)} was pruned from the repository. Grade with --base instead.`,
  );
}
