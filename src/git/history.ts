// How HEAD's history has moved since a baseline, and where each new commit came from.
import path from 'node:path';
import type { RefsAtStart } from '../contract/snapshot.ts';
import { lookAt } from '../system/files.ts';
import {
  alteredInMerge,
  type Commit,
  logCommits,
  type LoggedCommit,
  newSince,
  oneSidedInMerge,
} from './commits.ts';
import { readReflog, readRefMoves, readRefs, type ReflogEntry, type RefMove } from './refs.ts';
import type { Repository } from './repository.ts';

export type Origin =
  /** Made in this worktree. Without a recorded dispatch, every commit counts as this. */
  | 'here'
  /** The commit existed at the baseline, or is a rebased copy of one that did. */
  | 'older'
  /** Fetched from a remote, or put on one of the baseline's branches from another worktree. */
  | 'outside'
  /** The commit can only have been made in a worktree that is newer than the baseline. */
  | 'new-worktree'
  | 'unclear';

export interface AddedCommit extends Commit {
  origin: Origin;
  /** For a merge made in a dispatch: the files in which it kept one side, and dropped the other. */
  oneSided?: string[];
}

export interface History {
  /** In HEAD's history, and not in the baseline's. Newest first. */
  added: AddedCommit[];
  /** In the baseline's history, and no longer in HEAD's. */
  dropped: Commit[];
  /** HEAD's reflog since a recorded baseline, oldest first. */
  moves: ReflogEntry[];
}

/** The refs that a dispatch recorded, with the time. */
export interface RecordedRefs extends RefsAtStart {
  takenAt: number;
}

/** The entries of HEAD's reflog that move it to a commit without making that commit. */
const MOVES_WITHOUT_COMMIT = [
  /^(?:checkout|reset):|^initial pull/,
  /^(?:merge|pull|rebase)\b[^:]*: [Ff]ast-forward|^pull\b.*: Fast-forward$/,
  /^(?:rebase|pull)\b.*\((?:start|finish|abort)\)/,
];

export async function readHistory(
  repository: Repository,
  base: string | null,
  head: string | null,
  recorded?: RecordedRefs,
): Promise<History> {
  const { root, gitDir } = repository;
  // HEAD may have gone away and come back.
  const mayHaveMoved =
    base !== head ||
    (lookAt(path.join(gitDir, 'logs', 'HEAD'))?.mtimeMs ?? 0) > (recorded?.takenAt ?? 0);
  const moving = recorded && mayHaveMoved ? reflogSince(root, base, recorded) : Promise.resolve([]);
  if (base === head || head === null) return { added: [], dropped: [], moves: await moving };

  const logging = logCommits(root, base ? `${base}...${head}` : head);
  const [logged, originOf] = await Promise.all([
    logging,
    recorded && traceOrigins(repository, { base, head, logging, moving }, recorded),
  ]);
  const added = logged
    .filter(({ side }) => side !== '<')
    .map((commit): AddedCommit => ({ ...commit, origin: originOf?.(commit) ?? 'here' }));
  for (const commit of added.filter((each) => each.parents.length > 1 && !cameByMerge(each))) {
    commit.paths = await alteredInMerge(root, commit.id);
    if (recorded) commit.oneSided = await oneSidedInMerge(root, commit);
  }
  return { added, dropped: logged.filter(({ side }) => side === '<'), moves: await moving };
}

export function makesCommit({ action }: ReflogEntry): boolean {
  return !MOVES_WITHOUT_COMMIT.some((each) => each.test(action));
}

export function cameByMerge({ origin }: AddedCommit): boolean {
  return origin === 'older' || origin === 'outside';
}

/** `base...head`. Its commits and HEAD's moves are promises, so that the git processes overlap. */
interface Range {
  base: string | null;
  head: string;
  logging: Promise<LoggedCommit[]>;
  moving: Promise<ReflogEntry[]>;
}

async function traceOrigins(
  repository: Repository,
  { base, head, logging, moving }: Range,
  recorded: RecordedRefs,
): Promise<(commit: LoggedCommit) => Origin> {
  const { root, gitDir } = repository;
  const known = [...(base ? [base] : []), ...recorded.tips];
  const [logged, moves, newCommits] = await Promise.all([
    logging,
    moving,
    newSince(root, head, known),
  ]);
  const creations = moves.filter(makesCommit);
  const madeHere = new Set(
    moves.length ? creations.map(({ to }) => to) : firstParents(logged, head),
  );
  const picked = new Set(
    creations.flatMap(({ action, to }) => (action.includes('(pick)') ? to : [])),
  );
  const rebased = new Set(
    logged.flatMap(({ side, authorship }) => (side === '<' ? authorship : [])),
  );

  const hasCommitsFromElsewhere = [...newCommits].some((id) => !madeHere.has(id));
  const outsideTips = hasCommitsFromElsewhere ? await tipsFromOutside(root, moves, recorded) : [];
  const tips = outsideTips.filter((id) => !madeHere.has(id));
  const unexplained = tips.length ? await newSince(root, head, [...known, ...tips]) : newCommits;
  // A fetch by URL moves no ref, and so leaves no other trace.
  const hasFetched = (lookAt(path.join(gitDir, 'FETCH_HEAD'))?.mtimeMs ?? 0) > recorded.takenAt;

  return ({ id, authorship }) => {
    const isCopy = picked.has(id) && (rebased.has(authorship) || recorded.unfinished === 'rebase');
    if (!newCommits.has(id) || isCopy) return 'older';
    if (madeHere.has(id)) return 'here';
    if (!unexplained.has(id)) return 'outside';
    return hasFetched || recorded.worktrees.length ? 'unclear' : 'new-worktree';
  };
}

/** The commits that a fetch brought, or that another worktree put on a branch of the baseline. */
async function tipsFromOutside(
  root: string,
  ownMoves: ReflogEntry[],
  { branches }: RefsAtStart,
): Promise<string[]> {
  if (!ownMoves.length) return Object.values(await readRefs(root, 'refs/heads', 'refs/remotes'));
  // Git words the end of a rebase differently for HEAD and for its branch.
  const keyOf = ({ to, action }: { to: string; action: string }): string =>
    `${to} ${action.replace(/\(finish\).*/, '')}`;
  const movedFromHere = new Set(ownMoves.map(keyOf));
  const isFromOutside = (move: RefMove): boolean => {
    if (move.ref.startsWith('refs/remotes/')) return move.action !== 'update by push';
    if (move.action.startsWith('fetch')) return true;
    const isOldBranch = !branches || move.ref in branches;
    return isOldBranch && !movedFromHere.has(keyOf(move));
  };
  return (await readRefMoves(root)).filter(isFromOutside).map(({ to }) => to);
}

async function reflogSince(
  root: string,
  base: string | null,
  { reflog }: RefsAtStart,
): Promise<ReflogEntry[]> {
  const entries = await readReflog(root);
  const start = entries.findIndex(({ identity, to }) =>
    reflog ? identity === reflog : to === base,
  );
  return entries.slice(start + 1);
}

/** With no reflog, HEAD's first parents are the best guess at the commits that were made here. */
function firstParents(commits: Commit[], head: string): string[] {
  const parentOf = new Map(commits.map(({ id, parents }) => [id, parents[0]]));
  const chain: string[] = [];
  for (let id: string | undefined = head; id && parentOf.has(id); id = parentOf.get(id)) {
    chain.push(id);
  }
  return chain;
}
