// `pre-commit --report`: the usual judge, with the staged content in place of the disk.
import { gradeReturn, requireVerdict } from '../api/grade-return.ts';
import type { RunControl } from '../checks/run.ts';
import type { Grade } from '../contract/grade.ts';
import { diffCommits } from '../git/changes.ts';
import { withScratchStore } from '../git/objects.ts';
import { resolveCommit } from '../git/refs.ts';
import { askGit } from '../git/run.ts';
import { snapshotOfStaged, type PendingCommit } from '../git/staged.ts';
import { hostAgents } from '../hosts/agents.ts';

export async function gradeStaged(
  { repository, staged }: PendingCommit,
  text: string,
  control: RunControl,
): Promise<Grade> {
  const { root } = repository;
  const [head = null, branch = null] = await Promise.all([
    resolveCommit(root, 'HEAD'),
    askGit(root, ['symbolic-ref', '--short', 'HEAD']),
  ]);
  const content = snapshotOfStaged(head, branch, staged);
  const amended = await amendedPaths(root);
  const graded = await withScratchStore(repository, (store) =>
    gradeReturn(hostAgents.unwrap(text), {
      subject: { kind: 'staged', store, content, amended },
      agents: hostAgents,
      fresh: {},
      control,
    }),
  );
  return requireVerdict(graded, control.signal);
}

/**
 * The files that HEAD changed, if HEAD is being amended. Git does not tell a hook of an amend, but
 * it exports the new commit's author date, and an amend keeps HEAD's.
 */
async function amendedPaths(root: string): Promise<string[]> {
  const [date, parent] =
    (await askGit(root, ['log', '-1', '--format=@%at %P', 'HEAD', '--']))?.split(' ') ?? [];
  if (!parent || process.env.GIT_AUTHOR_DATE?.split(' ')[0] !== date) return [];
  return [...(await diffCommits(root, parent, 'HEAD')).keys()];
}
