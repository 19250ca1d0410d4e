import type { GitFiles } from '../ecosystems/ecosystem.ts';
import { askGit, git, records } from './run.ts';

/** The tracked files, even those that are gone from the disk, and the untracked ones not ignored. */
export async function projectFiles(root: string, ...folders: string[]): Promise<string[]> {
  const args = ['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', ...folders];
  return records(await git(root, args), '\0');
}

export const gitFiles: GitFiles = {
  async tracked(root, glob) {
    const args = ['ls-files', '-z', '--', `:(glob)${glob}`];
    return records(await askGit(root, args, { env: { GIT_LITERAL_PATHSPECS: '0' } }), '\0');
  },

  /** Gives no files if git cannot run there, as in a worktree that was removed by hand. */
  async ignored(root) {
    const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
    return records(await askGit(root, args).catch(() => ''), '\0');
  },
};
