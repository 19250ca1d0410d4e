import path from 'node:path';
import type { RefsAtStart } from '../contract/snapshot.ts';
import { lookAt, textIfFile } from '../system/files.ts';
import { type Repository, worktreeRoots } from './repository.ts';
import { askGit, git, records } from './run.ts';

export interface ReflogEntry {
  to: string;
  /** The command that moved HEAD, as `commit (amend): …` or `pull: Fast-forward`. */
  action: string;
  /** Tells this entry from all others. */
  identity: string;
}

export interface RefMove extends Omit<ReflogEntry, 'identity'> {
  ref: string;
}

const REFLOG_ENTRIES = 1000;
const STASH = 'refs/stash';
/** The files that git keeps in its folder while an operation waits to be continued. */
const UNFINISHED = {
  'rebase-merge': 'rebase',
  'rebase-apply/applying': 'am',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
};

/** Only a sha names a commit here. `HEAD` or a branch name would be true of any repository. */
export async function findCommit(
  root: string,
  typed = '',
  head: string | null,
): Promise<string | undefined> {
  const sha = typed.toLowerCase();
  if (!/^[0-9a-f]{4,64}$/.test(sha)) return undefined;
  const commit = head?.startsWith(sha) ? head : await resolveCommit(root, sha);
  return commit?.startsWith(sha) ? commit : undefined;
}

export async function resolveCommit(root: string, revision: string): Promise<string | undefined> {
  // No program can be given a NUL in an argument.
  if (revision.includes('\0')) return undefined;
  const flags = ['--verify', '--quiet', '--end-of-options'];
  return askGit(root, ['rev-parse', ...flags, `${revision}^{commit}`]);
}

/** The full names of the branches and remote-tracking refs from which a commit is reachable. */
export async function refsContaining(root: string, commit: string): Promise<string[]> {
  const args = ['for-each-ref', '--format=%(refname)', '--contains', commit];
  return records(await git(root, [...args, 'refs/heads', 'refs/remotes']), '\n');
}

/** The target of each ref in some folders, such as `refs/heads`. */
export async function readRefs(
  root: string,
  ...folders: string[]
): Promise<Record<string, string>> {
  const output = await git(root, ['for-each-ref', '--format=%(refname) %(objectname)', ...folders]);
  return Object.fromEntries(
    records(output, '\n').map((line) => line.split(' ') as [string, string]),
  );
}

/** The latest entries in the reflogs of the branches and the remote-tracking refs. */
export async function readRefMoves(root: string): Promise<RefMove[]> {
  const refs = ['--glob=refs/heads', '--glob=refs/remotes'];
  const lines = await walkReflogs(root, `-${REFLOG_ENTRIES}`, '--format=%H %gD %gs', ...refs);
  return lines.map((line) => {
    const [to = '', selector = '', ...action] = line.split(' ');
    return { ref: selector.replace(/@\{.*/, ''), to, action: action.join(' ') };
  });
}

/** The reflog of this worktree's HEAD, oldest first. Empty where none is kept. */
export async function readReflog(root: string, most = REFLOG_ENTRIES): Promise<ReflogEntry[]> {
  const lines = await walkReflogs(root, `-${most}`, '--date=unix', '--format=%H %gd %gs', 'HEAD');
  return lines.reverse().map((identity) => {
    const [to = '', , ...action] = identity.split(' ');
    return { to, action: action.join(' '), identity };
  });
}

export async function readStashes(root: string): Promise<{ id: string; subject: string }[]> {
  const lines = await walkReflogs(root, '--format=%H %gs', STASH);
  return lines.map((line) => {
    const [id = '', ...subject] = line.split(' ');
    return { id, subject: subject.join(' ') };
  });
}

/** One line for each entry, newest first. None if the ref does not exist. */
async function walkReflogs(root: string, ...args: string[]): Promise<string[]> {
  return records(await askGit(root, ['log', '--walk-reflogs', ...args, '--']), '\n');
}

/** The name of the git command that has stopped half-way in this worktree. */
export function unfinishedOperation({ gitDir }: Repository): string | null {
  return Object.entries(UNFINISHED).find(([file]) => lookAt(path.join(gitDir, file)))?.[1] ?? null;
}

export function readExclude({ commonDir }: Repository): string {
  return textIfFile(path.join(commonDir, 'info', 'exclude'));
}

export async function readRefsAtStart(repository: Repository): Promise<RefsAtStart> {
  const { root } = repository;
  const [{ [STASH]: stash, ...refs }, [newest], worktrees] = await Promise.all([
    readRefs(root, 'refs/heads', 'refs/remotes', 'refs/tags', STASH),
    readReflog(root, 1),
    readWorktreeHeads(repository),
  ]);
  const branches = Object.entries(refs).filter(([name]) => name.startsWith('refs/heads/'));
  return {
    tips: [...new Set(Object.values(refs))],
    branches: Object.fromEntries(branches),
    stashes: stash ? await readStashes(root) : [],
    unfinished: unfinishedOperation(repository),
    worktrees,
    reflog: newest?.identity ?? null,
    exclude: readExclude(repository),
  };
}

/** The other worktrees, each with the commit that it has checked out. */
async function readWorktreeHeads(repository: Repository): Promise<RefsAtStart['worktrees']> {
  const others = worktreeRoots(repository).filter((root) => root !== repository.root);
  if (!others.length) return [];
  const listing = await git(repository.root, ['worktree', 'list', '--porcelain']);
  // Each worktree starts with the lines `worktree PATH` and `HEAD ID`. An unborn branch's id is zeros.
  const heads = new Map(
    [...listing.matchAll(/^worktree (.*)\nHEAD (?!0+$)(\w+)$/gm)].map(([, root = '', head]) => [
      path.resolve(root),
      head,
    ]),
  );
  return others.map((root) => ({ root, head: heads.get(root) ?? null }));
}
