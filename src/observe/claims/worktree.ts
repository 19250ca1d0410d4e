import path from 'node:path';
import { worktreeRoots, type Repository } from '../../git/repository.ts';
import { realPath, withDrive } from '../../system/paths.ts';
import { withoutBackticks } from '../../text/backticks.ts';

/** The root of the worktree that a report names, if git lists it. `.` and `none` mean `started`. */
export function findWorktree(
  repository: Repository,
  typed = '.',
  started = repository.root,
): string | undefined {
  const name = withoutBackticks(typed);
  if (/^(?:\.\/?|none|null|n\/a)$/i.test(name)) return started;
  const roots = worktreeRoots(repository);
  // A relative name may start at this tree or, as with the host's own worktrees, at the main one.
  return [repository.root, ...roots.slice(0, 1)]
    .map((from) => realPath(path.resolve(from, withDrive(name))))
    .find((candidate) => roots.includes(candidate));
}
