// By a brief's role: the paths that an agent may change, and the paths that are watched.
import type { Brief } from './brief.ts';
import { WORKTREE_FOLDERS } from './host-traces.ts';

export function isWorker({ role = 'worker' }: Brief): boolean {
  return role === 'worker';
}

/** With its closing slash, or empty for a file at the root. */
export function folderOf(file: string): string {
  return file.slice(0, file.lastIndexOf('/') + 1);
}

/** The start of the paths that make up the artifact. */
export function artifactPrefix({ role = 'worker', artifact }: Brief): string | undefined {
  if (role === 'worker' || artifact === undefined) return undefined;
  // At the root, the folder would be the whole repository.
  return (/\.\w+$/.test(artifact) && folderOf(artifact)) || artifact.replace(/\.\w+$/, '');
}

/** The paths that are compared even if git ignores them: `.work/` for `.work/login/EXPLORE.md`. */
export function watchedPrefixes(brief: Brief = {}, isIgnored: (path: string) => boolean): string[] {
  const prefix = artifactPrefix(brief);
  if (prefix === undefined) return [];
  const parent = folderOf(prefix.slice(0, -1));
  const holdsWorktrees = WORKTREE_FOLDERS.some((folder) => folder.startsWith(parent));
  if (parent && !holdsWorktrees && prefix.endsWith('/') && isIgnored(parent)) return [parent];
  // Beside an audited source file, running the tests writes ignored files.
  const isSource = ![brief.artifact!, `${brief.artifact}/`].some(isIgnored);
  return brief.role === 'verifier' && isSource ? [] : [prefix];
}
