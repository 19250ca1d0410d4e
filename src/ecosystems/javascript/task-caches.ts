// The variables that keep turbo and nx from replaying, hiding or sharing results.
import path from 'node:path';
import { textIfFile } from '../../system/files.ts';
import type { FreshCheckout } from '../ecosystem.ts';

/**
 * A task's hash leaves out what its settings do not name, such as the library that it imports. So a
 * replayed pass may be of other code. A daemon would outlive the check.
 */
export function toRunEveryTask(run: string, folder: string): NodeJS.ProcessEnv {
  return {
    ...(!setsTurboCache(run, folder) && { TURBO_FORCE: 'true', TURBO_CACHE: undefined }),
    TURBO_DAEMON: 'false',
    NX_SKIP_NX_CACHE: 'true',
    NX_DAEMON: 'false',
    NX_DEFAULT_OUTPUT_STYLE: 'stream',
  };
}

/** turbo and nx share one cache among the worktrees of a repository, and may upload to a team's. */
export function withOwnCaches({ root, commands, toolsFolder }: FreshCheckout): NodeJS.ProcessEnv {
  const setsCache = commands.some(({ run, cwd = '.' }) =>
    setsTurboCache(run, path.join(root, cwd)),
  );
  return {
    ...(!setsCache && { ...toRunEveryTask('', root), TURBO_REMOTE_CACHE_READ_ONLY: 'true' }),
    TURBO_CACHE_DIR: path.join(toolsFolder, 'turbo'),
    NX_DAEMON: 'false',
    NX_CACHE_DIRECTORY: path.join(toolsFolder, 'nx-cache'),
    NX_WORKSPACE_DATA_DIRECTORY: path.join(toolsFolder, 'nx-data'),
    NX_SKIP_REMOTE_CACHE: 'true',
    NX_NO_CLOUD: 'true',
  };
}

/** turbo refuses to start if it is given `--cache` and any other setting of the cache. */
function setsTurboCache(run: string, folder: string): boolean {
  const scripts = textIfFile(path.join(folder, 'package.json'));
  return /--cache[ =]\W*(?:local|remote)|TURBO_CACHE=/.test(run + scripts);
}
