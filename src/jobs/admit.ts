// Refuses a request that would put an agent in a folder where its caller may not send one.
import { ReturnslipError } from '../contract/errors.ts';
import { tryRepository, worktreeRoots, type Repository } from '../git/repository.ts';
import { workspacesOf } from './choices.ts';
import type { Plan } from './plan.ts';

export async function refuseCallersTree(plan: Plan, here: Repository): Promise<void> {
  const target = plan.worktree === 'existing' ? await tryRepository(plan.source) : undefined;
  if (plan.worktree !== 'none' && target?.root !== here.root) return;
  throw new ReturnslipError(
    'request',
    "run never works in the caller's tree. Set workspace.worktree to auto, or submit a job.",
  );
}

/** A server's caller has no shell, and must not gain one in other folders by way of a job. */
export function refuseUnnamedRepository({ source, config }: Plan, here: Repository): void {
  const named = Object.values(workspacesOf(config, here)).map(({ repo_root }) => repo_root);
  if ([...worktreeRoots(here), ...named].includes(source)) return;
  throw new ReturnslipError(
    'request',
    'the request: workspace.repo_root is neither the root of a worktree of this repository, ' +
      'nor named under workspaces in the config. Leave it out, or add it there.',
  );
}
