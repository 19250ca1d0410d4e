// Tells what tools leave among the ignored files from a person's own: `.env`, a database, notes.
import path from 'node:path';
import { matcher, type PathMatcher } from '../contract/fence.ts';
import { LIMITS } from '../contract/limits.ts';
import { lookAt } from '../system/files.ts';
import { isDotenv } from '../text/dotenv.ts';
import type { Search } from './ignored.ts';

const TOOL_FOLDERS = new Set(
  [
    // Dependencies
    'node_modules bower_components jspm_packages .yarn .pnpm-store vendor deps Pods Carthage',
    'site-packages __pypackages__ .eggs .tox .nox .pixi .conda .direnv .bundle .terraform',
    // Build output
    'dist build _build .build out output target bin obj lib libs lib64 esm cjs es umd gen generated',
    'public staticfiles apidocs __generated__ _site site storybook-static DerivedData CMakeFiles .gradle .dart_tool .stack-work',
    '.next .nuxt .output .svelte-kit .angular .astro .docusaurus .expo .vercel .netlify .serverless',
    // Caches, logs and reports
    '__pycache__ .turbo .nx .vite .hypothesis .ipynb_checkpoints .idea .vs .history .kotlin',
    'log logs tmp .tmp temp .temp coverage .nyc_output htmlcov test-results playwright-report',
  ].flatMap((names) => names.split(' ')),
);
const TOOL_FOLDER = /caches?$|\.(?:egg|dist)-info$|^(?:dist|build|cmake-build|bazel)[-_]/i;
/** Virtual environments, caches and build trees mark themselves, whatever they are called. */
const TOOL_MARKS = ['pyvenv.cfg', 'conda-meta', 'CACHEDIR.TAG', 'CMakeCache.txt'];
const TOOL_FILE = new RegExp(
  [
    String.raw`\.(?:log(?:\.\d+)?|py[cod]|[oad]|obj|lo|la|so(?:\.\d+)*|dylib|dll|exe|class|jar|war|wasm)$`,
    String.raw`\.(?:map|d\.ts|tsbuildinfo|tgz|whl|gem|beam|mo|gcda|gcno|lcov|prof|out|aux|toc)$`,
    String.raw`^[^.]+\.test$|\.min\.(?:js|css)$|_pb2\w*\.pyi?$|\.pb\.\w+$|^_version\.py$`,
    String.raw`\.(?:tmp|temp|sw[a-p]|pid|lock|sock|orig|rej|iml)$|~$|-(?:shm|journal)$|cache$`,
    String.raw`^(?:\.DS_Store|Thumbs\.db|tags|TAGS|\.coverage.*|coverage\.\w+|junit.*\.xml|\.pnp\..*)$`,
  ].join('|'),
);
/** A rule such as `logs/*` makes git list what is in the folder, and not the folder itself. */
const IN_TOOL_FOLDER =
  /(?:^|\/)(?:node_modules|\.yarn|\.idea|dist|build|coverage|logs?|tmp|\.?cache)\/.|(?:^|\/)(?:docs\/api|public\/(?:assets|packs))\//;
/** The host writes these by itself. */
export const HOST_STATE = /^\.claude\/(?:worktrees\/|agent-memory|settings\.local\.json$)/;
/** For git's ignored entries only: deeper down, `node_modules/log/` is code. */
export const IN_LOG_OR_EDITOR_FOLDER =
  /(?:^|\/)(?:logs?\/(?:[^/]+\.(?:txt|out|jsonl|gz))?$|\.(?:idea|vscode|vs|zed|history)\/)/;
/** Files, and folders with their closing slash, that decide no check's result. */
export const NO_INPUT = new RegExp(
  [
    // Logs
    String.raw`\.log(?:\.[\d-]+)?$|(?:^|/)nohup\.out$`,
    // The state of editors and file managers
    String.raw`\.(?:sw[m-p]|iml|sublime-workspace)$|~$|(?:^|/)(?:\.#[^/]+|#[^/]+#|\.DS_Store|Thumbs\.db|Session\.vim)$`,
    // Caches that their tool checks against the sources
    String.raw`(?:^|/)(?:__pycache__|\.(?:pytest|mypy|ruff)_cache|\.(?:es|style)lintcache|node_modules/\.(?:cache|tmp|vite|vite-temp|vitest))/?$`,
  ].join('|'),
);
/** When one check writes here, the result of another stands. The last is cargo's. */
export const IN_CACHE =
  /(?:^|\/)\.[^/]*cache\/|cache$|\.tsbuildinfo$|(?:^|\/)target\/(?:\.rustc_info\.json$|(?:[^/]+\/){1,2}(?:\.fingerprint|incremental|deps|build)\/)/;
export const IN_DEPENDENCY =
  /(?:^|\/)(?:node_modules|site-packages|vendor|Pods|\.yarn\/unplugged)\//;
/** These tools install or copy packages anew on each run. */
const IN_TOOLS_COPY = /(?:^|\/)\.(?:tox|nox|next|output)\//;

/** A person makes these, even if they first appear while a check runs. */
export function isLocalSettings(name: string): boolean {
  return isDotenv(name) || /(?:^|\/)(?:[^/]+[._])?local[._][^/]+$/.test(name);
}

/** Matches the user's own ignored files and the dependencies, and not what tools write. */
export function inputMatcher(root: string, generated: string[] = []): PathMatcher {
  const isGenerated = matcher(generated);
  const { skip } = searchForOwnFiles(root, generated);
  return (name) => {
    if (isGenerated(name) || IN_TOOLS_COPY.test(name)) return false;
    if (IN_DEPENDENCY.test(name)) return true;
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
  const isToolFolder = (name: string): boolean =>
    TOOL_FOLDER.test(path.basename(name)) ||
    TOOL_FOLDERS.has(path.basename(name)) ||
    isGenerated(`${name}any`) ||
    TOOL_MARKS.some((mark) => exists(name + mark)) ||
    // Another worktree, or a submodule. A repository of its own has a folder there.
    lookAt(path.join(root, name, '.git'))?.isFile() === true;
  const isToolFile = (name: string): boolean =>
    TOOL_FILE.test(path.basename(name)) || isGenerated(name) || isCompiled(name);
  return {
    skip: (name) =>
      HOST_STATE.test(name) ||
      IN_TOOL_FOLDER.test(name) ||
      (name.endsWith('/') ? isToolFolder(name) : isToolFile(name)),
    most: LIMITS.ignoredFiles,
    mostInFolder: LIMITS.ignoredFilesInFolder,
  };
}
