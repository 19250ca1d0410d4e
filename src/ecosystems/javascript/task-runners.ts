// The variables that keep turbo and nx from replaying, hiding or sharing results.
import path from 'node:path';
import type { FreshCheckout } from '../ecosystem.ts';

/**
 * A task's hash leaves out what its settings do not name, such as the library that it imports. So a
 * replayed pass may be of other code. A daemon would outlive the check.
 */
export const RUN_EVERY_TASK = {
  TURBO_FORCE: 'true',
  TURBO_DAEMON: 'false',
  NX_SKIP_NX_CACHE: 'true',
  NX_DAEMON: 'false',
  NX_DEFAULT_OUTPUT_STYLE: 'stream',
};

/** Both tools share one cache among the worktrees of a repository, and may upload to a team's. */
export function withOwnCaches({ toolsFolder }: FreshCheckout): NodeJS.ProcessEnv {
  return {
    ...RUN_EVERY_TASK,
    TURBO_CACHE_DIR: path.join(toolsFolder, 'turbo'),
    TURBO_REMOTE_CACHE_READ_ONLY: 'true',
    NX_CACHE_DIRECTORY: path.join(toolsFolder, 'nx-cache'),
    NX_WORKSPACE_DATA_DIRECTORY: path.join(toolsFolder, 'nx-data'),
    NX_SKIP_REMOTE_CACHE: 'true',
    NX_NO_CLOUD: 'true',
  };
}
