// Sorts ignored files into those that tools write, such as builds and logs, and a person's own, such
// as `.env`, a database or notes.
import path from 'node:path';
import { matcher, type PathMatcher } from '../contract/fence.ts';
import { isHostState } from '../contract/host-traces.ts';
import { LIMITS } from '../contract/limits.ts';
import {
  FOLDER_MARKS,
  isCheckedCache,
  isIncremental,
  isInPackages,
  isInRefilledBuild,
  isToolsFile,
  isToolsFolder,
} from '../ecosystems/output.ts';
import { lookAt } from '../system/files.ts';
import { isDotenv } from '../text/dotenv.ts';
import { foldersAbove } from '../text/folders.ts';
import type { Search } from './ignored.ts';

/** Such as `.mypy_cache`, `shop.egg-info`, `build-debug` and `bazel-out`. */
const TOOL_FOLDER = /caches?$|\.(?:egg|dist)-info$|^(?:dist|build|cmake-build|bazel)[-_]/i;
/** Logs, temporary files, and the state of editors and file managers. */
const SCRATCH_FILE =
  /\.(?:log(?:\.\d+)?|tmp|temp|sw[a-p]|pid|lock|sock|orig|rej|iml)$|~$|-(?:shm|journal)$|cache$|^(?:\.DS_Store|Thumbs\.db|tags|TAGS)$/;
/** A rule such as `logs/*` makes git list what is in the folder, and not the folder itself. */
const IN_TOOL_FOLDER =
  /(?:^|\/)(?:node_modules|\.yarn|\.idea|dist|build|coverage|logs?|tmp|\.?cache)\/.|(?:^|\/)(?:docs\/api|public\/(?:assets|packs))\//;
/** For git's ignored entries only: deeper down, `node_modules/log/` is code. */
export const IN_LOG_OR_EDITOR_FOLDER =
  /(?:^|\/)(?:logs?\/(?:[^/]+\.(?:txt|out|jsonl|gz))?$|\.(?:idea|vscode|vs|zed|history)\/)/;
/** Such as `app.log`, `app.log.2026-01-31` and `nohup.out`. */
const LOG = /\.log(?:\.[\d-]+)?$|(?:^|\/)nohup\.out$/;
/** Such as `.cart.js.swp`, `cart.js~`, Emacs's `.#cart.js` and `#cart.js#`, and `.DS_Store`. */
const EDITOR_STATE =
  /\.(?:sw[m-p]|iml|sublime-workspace)$|~$|(?:^|\/)(?:\.#[^/]+|#[^/]+#|\.DS_Store|Thumbs\.db|Session\.vim)$/;

export function isLog(name: string): boolean {
  return LOG.test(name);
}

/** Whether no check's result can depend on a file, or on a folder with its closing slash. */
export function decidesNoResult(name: string): boolean {
  return isLog(name) || EDITOR_STATE.test(name) || isCheckedCache(name);
}

/** A check that writes to a cache does not put the result of an earlier check in doubt. */
export function isInCache(name: string): boolean {
  return /(?:^|\/)\.[^/]*cache\/|cache$/.test(name) || isIncremental(name);
}

/** Such as `.env` and `config.local.json`: a person's, even if they appear while a check runs. */
export function isLocalSettings(name: string): boolean {
  return isDotenv(name) || /(?:^|\/)(?:[^/]+[._])?local[._][^/]+$/.test(name);
}

/** Matches the user's own ignored files and the dependencies, and not what tools write. */
export function inputMatcher(root: string, generated: string[] = []): PathMatcher {
  const isGenerated = matcher(generated);
  const { skip } = searchForOwnFiles(root, generated);
  return (name) => {
    if (isGenerated(name) || isInRefilledBuild(name)) return false;
    if (isInPackages(name)) return true;
    return ![...foldersAbove(name), name].some(skip);
  };
}

/** Dependencies, build output, caches, logs and the config's `generated` are not watched. */
export function searchForOwnFiles(root: string, generated: string[] = []): Search {
  const isGenerated = matcher(generated);
  const exists = (name: string): boolean => lookAt(path.join(root, name)) !== undefined;
  const isCompiled = (name: string): boolean =>
    /\.(?:[cm]?js|css)$/.test(name) &&
    ['.ts', '.tsx', '.scss'].some((source) => exists(name.replace(/\.\w+$/, source)));
  const skipsFolder = (name: string): boolean =>
    TOOL_FOLDER.test(path.basename(name)) ||
    isToolsFolder(name) ||
    // A glob such as `out/**` is tried on a made-up file in the folder.
    isGenerated(`${name}any`) ||
    FOLDER_MARKS.some((mark) => exists(name + mark)) ||
    // In another worktree or a submodule, `.git` is a file. In a nested repository it is a folder.
    lookAt(path.join(root, name, '.git'))?.isFile() === true;
  const skipsFile = (name: string): boolean =>
    SCRATCH_FILE.test(path.basename(name)) ||
    isToolsFile(path.basename(name)) ||
    isGenerated(name) ||
    isCompiled(name);
  return {
    skip: (name) =>
      isHostState(name) ||
      IN_TOOL_FOLDER.test(name) ||
      (name.endsWith('/') ? skipsFolder(name) : skipsFile(name)),
    most: LIMITS.ignoredFiles,
    mostInFolder: LIMITS.ignoredFilesInFolder,
  };
}
