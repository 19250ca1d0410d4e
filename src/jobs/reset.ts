import { cpSync, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { isolate } from '../checks/checkout/isolate.ts';
import { runSetup } from '../checks/fresh.ts';
import type { RunControl } from '../checks/run.ts';
import { cloneShared } from '../git/checkout.ts';
import { openRepository } from '../git/repository.ts';
import { git, GitError } from '../git/run.ts';
import { keptObjects } from '../store/files.ts';
import { unlockFolders } from '../system/remove.ts';
import type { Workspace } from './job.ts';
import type { Plan } from './plan.ts';
import { Blocked } from './status.ts';

const RECURSIVELY = { recursive: true, force: true };

/**
 * Makes a stable workspace a clean checkout of the base, with the project's packages in it. Only
 * unchanged files survive from the last run: no branch, ignore rule, index flag or package does.
 * Gives the variables that keep a command there from the user's packages and builds.
 */
export async function resetWorkspace(
  { root, base }: Workspace,
  { source, config }: Plan,
  control: RunControl,
): Promise<NodeJS.ProcessEnv> {
  const repository = await openRepository(source);
  const gitDir = path.join(root, '.git');
  // Git clones only into an empty folder, so the new `.git` is made here and then moved.
  const spare = `${root}.new`;
  const cleanIndex = `${root}.index`;
  const index = path.join(gitDir, 'index');

  // Git can neither clean nor replace files in a folder that the last run left read-only.
  unlockFolders(root);
  for (const folder of [gitDir, spare]) rmSync(folder, RECURSIVELY);
  await cloneShared(keptObjects(repository), spare);
  mkdirSync(root, { recursive: true });
  renameSync(path.join(spare, '.git'), gitDir);
  rmSync(spare, RECURSIVELY);
  mkdirSync(path.join(gitDir, 'info'), { recursive: true });
  writeFileSync(path.join(gitDir, 'info', 'exclude'), 'node_modules/\n');

  const checkOut = (): Promise<string> =>
    git(root, ['checkout', '--quiet', '--force', '--detach', base!]);
  // The index from before the last run tells git which files it need not write again. Its
  // timestamp is kept, as git distrusts the entries of files that are as new as the index.
  if (existsSync(cleanIndex)) cpSync(cleanIndex, index, { preserveTimestamps: true });
  await checkOut().catch((error: unknown) => {
    if (!(error instanceof GitError)) throw error;
    // The saved index may be damaged.
    rmSync(index, { force: true });
    return checkOut();
  });
  await git(root, ['clean', '-ffdxq']);
  cpSync(index, cleanIndex, { preserveTimestamps: true });

  const options = { source: repository, config, isAsked: true, signal: control.signal };
  const { env, copies } = await isolate(root, options);
  if (!config.setup) return env;
  const failure = await runSetup({ root, env }, config, copies, control);
  control.signal?.throwIfAborted();
  if (failure) {
    throw new Blocked(
      'setup-failed',
      'SETUP_FAILED',
      `\`${failure.command}\` failed in the workspace: ${failure.ending}`,
    );
  }
  // An install may rewrite a lockfile, and the patch has to apply to the base.
  await checkOut();
  return env;
}
