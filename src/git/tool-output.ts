// Tells what tools leave among the ignored files from a person's own: `.env`, a database, notes.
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
import type { Search } from './ignored.ts';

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
const LOG = /\.log(?:\.[\d-]+)?$|(?:^|\/)nohup\.out$/;
const EDITOR_STATE =
  /\.(?:sw[m-p]|iml|sublime-workspace)$|~$|(?:^|\/)(?:\.#[^/]+|#[^/]+#|\.DS_Store|Thumbs\.db|Session\.vim)$/;

export function isLog(name: string): boolean {
  return LOG.test(name);
}

/** Takes a file, or a folder with its closing slash. */
export function decidesNoResult(name: string): boolean {
  return isLog(name) || EDITOR_STATE.test(name) || isCheckedCache(name);
}

/** When one check writes here, the result of another stands. */
export function isInCache(name: string): boolean {
  return /(?:^|\/)\.[^/]*cache\/|cache$/.test(name) || isIncremental(name);
}

/** A person makes these, even if they first appear while a check runs. */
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
    const folders = [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index + 1));
    return ![...folders, name].some(skip);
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
    isGenerated(`${name}any`) ||
    FOLDER_MARKS.some((mark) => exists(name + mark)) ||
    // Another worktree, or a submodule. A repository of its own has a folder there.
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
