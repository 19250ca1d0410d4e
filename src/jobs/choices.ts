// The profiles and workspaces that a request can name.
import path from 'node:path';
import type { Config } from '../contract/config.ts';
import type { Profile, WorkspaceContext } from '../contract/job-request.ts';
import { mainCheckout, openRepository, type Repository } from '../git/repository.ts';
import { loadConfig } from '../settings/config.ts';
import { realPath } from '../system/paths.ts';

type Profiles = Record<string, Profile>;
type Workspaces = Record<string, WorkspaceContext & { repo_root: string }>;

export function profilesOf(config: Config): Profiles {
  return {
    'worker-default': { role: 'worker' },
    'reviewer-default': { role: 'reviewer' },
    ...config.profiles,
  };
}

/** The config's workspaces, each with an absolute `repo_root`. */
export function workspacesOf(config: Config, here: Repository): Workspaces {
  const rootOf = (given?: string): string =>
    given === undefined ? here.root : realPath(path.resolve(mainCheckout(here), given));
  return Object.fromEntries(
    Object.entries(config.workspaces ?? {}).map(([name, context]) => [
      name,
      { ...context, repo_root: rootOf(context.repo_root) },
    ]),
  );
}

/** Reads the config of the current folder's repository anew, as a server outlives its edits. */
export async function readChoices(): Promise<{ profiles: Profiles; workspaces: Workspaces }> {
  const here = await openRepository(process.cwd());
  const config = loadConfig(mainCheckout(here));
  return { profiles: profilesOf(config), workspaces: workspacesOf(config, here) };
}
