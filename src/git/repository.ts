import { existsSync, readFileSync, readdirSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { ReturnslipError } from '../contract/errors.ts';
import { WORKTREE_FOLDERS } from '../contract/host-traces.ts';
import { lookAt, textIfFile } from '../system/files.ts';
import { realPath } from '../system/paths.ts';
import { GitError, git } from './run.ts';

export interface Repository {
  /** The root of one worktree, with links resolved. */
  root: string;
  gitDir: string;
  /** The `.git` that all worktrees share. */
  commonDir: string;
}

export async function openRepository(cwd: string): Promise<Repository> {
  const plain = plainRepositoryAt(realPath(path.resolve(cwd)));
  if (plain) return plain;
  const questions = ['--show-toplevel', '--git-dir', '--git-common-dir'];
  try {
    const output = await git(cwd, ['rev-parse', '--path-format=absolute', ...questions]);
    const [root = '', gitDir = '', commonDir = ''] = output
      .split('\n')
      .map((line) => path.resolve(line));
    return { root, gitDir, commonDir };
  } catch (error) {
    if (!(error instanceof GitError) || !/not a git repository|work tree/.test(error.stderr)) {
      throw error;
    }
    throw new ReturnslipError(
      'repository',
      `${cwd} is not in a git repository. Run this from the worktree that the agent works in.`,
    );
  }
}

/**
 * The usual layout, found without a process: the nearest `.git` is the user's own folder, and its
 * config does not move the worktree. Any other layout is left to git.
 */
export function plainRepositoryAt(cwd: string): Repository | undefined {
  if (process.env.GIT_CEILING_DIRECTORIES || cwd.split(path.sep).includes('.git')) return undefined;
  if (!lookAt(cwd)?.isDirectory()) return undefined;
  let root = cwd;
  while (!lookAt(path.join(root, '.git')) && root !== path.dirname(root)) root = path.dirname(root);

  const gitDir = path.join(root, '.git');
  const stat = lookAt(gitDir);
  if (!stat?.isDirectory() || stat.uid !== process.getuid?.()) return undefined;
  const config = textIfFile(path.join(gitDir, 'config'));
  const isPlain =
    /^\s*bare = false$/m.test(config) && !/worktree(?:config)?\s*=|\[include/i.test(config);
  return isPlain ? { root, gitDir, commonDir: gitDir } : undefined;
}

/** Nothing where there is no repository to open. */
export async function tryRepository(cwd: string | undefined): Promise<Repository | undefined> {
  try {
    return cwd === undefined ? undefined : await openRepository(cwd);
  } catch (error) {
    if (error instanceof ReturnslipError) return undefined;
    throw error;
  }
}

/** The checkout that holds the config. Beside a bare repository, each worktree is its own. */
export function mainCheckout({ root, gitDir, commonDir }: Repository): string {
  if (gitDir === commonDir) return root;
  if (path.basename(commonDir) === '.git') return path.dirname(commonDir);
  // A submodule's git folder names its checkout. One made with `--separate-git-dir` does not, but
  // the host makes its worktrees inside that checkout.
  const named = /^\s*worktree = "?(.*?)"?$/m.exec(textIfFile(path.join(commonDir, 'config')))?.[1];
  const candidate = named ? path.resolve(commonDir, named) : aboveHostWorktree(root);
  const target = /^gitdir: (.*)/.exec(textIfFile(path.join(candidate, '.git')))?.[1];
  return target && realPath(path.resolve(candidate, target)) === commonDir ? candidate : root;
}

/**
 * The roots of `git worktree list`. Read from the files that gitrepository-layout documents,
 * which saves a process on every snapshot.
 */
export function worktreeRoots(repository: Repository): string[] {
  const folder = path.join(repository.commonDir, 'worktrees');
  const linked = (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) => {
    try {
      const dotGit = readFileSync(path.join(folder, name, 'gitdir'), 'utf8').trim();
      return [realpathSync.native(path.dirname(path.resolve(folder, name, dotGit)))];
    } catch {
      // Removed, or still being made.
      return [];
    }
  });
  return [...new Set([mainCheckout(repository), repository.root, ...linked])];
}

/** `/shop` for `/shop/.claude/worktrees/a`. A root that is in no such folder is given back whole. */
function aboveHostWorktree(root: string): string {
  const slashed = root.replaceAll(path.sep, '/');
  const start = WORKTREE_FOLDERS.map((each) => slashed.indexOf(`/${each}`)).find((at) => at >= 0);
  return root.slice(0, start);
}
