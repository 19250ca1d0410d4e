import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Brief, DoneItem } from './brief.ts';
import type { Config } from './config.ts';
import { artifactPrefix } from './roles.ts';

export const CONFIG_PATH = '.claude/returnslip.yaml';

/** Either spelling is read. The first that exists counts. */
export const CONFIG_PATHS = [CONFIG_PATH, '.claude/returnslip.yml'];

export type PathMatcher = (path: string) => boolean;

/**
 * Where a path lies. `side-effect` is a generated file outside `allow`: installing a package rewrites
 * the lockfile whatever the task is, so only `forbid` rules that out.
 */
export type FenceSide = 'inside' | 'side-effect' | 'outside' | 'forbidden';

/**
 * Globs go by the system and not by the disk, so that the rules, which read no disk, the write hook
 * and the checks all agree.
 */
export function usuallyIgnoresCase(platform: NodeJS.Platform): boolean {
  return platform === 'win32' || platform === 'darwin';
}

function inUsualCase(path: string, platform: NodeJS.Platform): string {
  return usuallyIgnoresCase(platform) ? path.toLowerCase() : path;
}

export function isConfigPath(path: string, platform = process.platform): boolean {
  return CONFIG_PATHS.includes(inUsualCase(path, platform));
}

/** Matches root-relative paths against globs. One that starts with `!` takes paths out again. */
export function matcher(globs: readonly string[], platform = process.platform): PathMatcher {
  const included = globs.filter((glob) => !isNegated(glob)).map((glob) => compile(glob, platform));
  const excluded = globs.filter(isNegated).map((glob) => compile(glob.slice(1), platform));
  const onlyExcludes = excluded.length > 0 && included.length === 0;
  return (path) =>
    (onlyExcludes || included.some((matches) => matches(path))) &&
    !excluded.some((matches) => matches(path));
}

/** The paths that a brief sets aside for its agent, if it sets any aside. */
export function territoryOf(brief: Brief, platform = process.platform): PathMatcher | undefined {
  if (brief.role === 'verifier') return () => false;
  const prefix = artifactPrefix(brief);
  if (prefix === undefined) return brief.allow && matcher(brief.allow, platform);
  return (path) => inUsualCase(path, platform).startsWith(inUsualCase(prefix, platform));
}

/** The paths that are ruled out by name, and not just by being outside `allow`. */
export function forbiddenMatcher(brief: Brief, config: Config): PathMatcher {
  // Kept apart, so that a `!` in the brief cannot lift what the config forbids.
  const forbidden = [matcher(brief.forbid ?? []), matcher(config.forbid ?? [])];
  return (path) => isConfigPath(path) || forbidden.some((matches) => matches(path));
}

/** The files whose tests the agent may change, by `allow_test_changes`. */
export function changeableTests({ allow_test_changes: allowed = false }: Brief): PathMatcher {
  return typeof allowed === 'boolean' ? () => allowed : matcher(allowed);
}

/** Every list of globs in a brief. */
export function globsOf(brief: Brief): (string[] | undefined)[] {
  const { allow, forbid, allow_discard, allow_test_changes: tests, done = [] } = brief;
  const ofItems = done.flatMap((item) => globOf(item) ?? []);
  return [allow, forbid, allow_discard, Array.isArray(tests) ? tests : [], ofItems];
}

export function globOf({ changed, exists, contains, lacks }: DoneItem): string | undefined {
  return changed ?? exists ?? contains?.in ?? lacks?.in;
}

/** The globs of the files that tools write: `generated`, and the checks' reports of coverage. */
export function generatedGlobs({ generated = [], checks = {} }: Config): string[] {
  const reports = Object.values(checks).flatMap((check) =>
    typeof check === 'string' || !check.coverage
      ? []
      : posix.join(check.cwd ?? '.', check.coverage),
  );
  return [...generated, ...reports];
}

function isNegated(glob: string): boolean {
  return /^!(?!\()./.test(glob);
}

function compile(glob: string, platform: NodeJS.Platform): PathMatcher {
  const pattern = glob
    .replace(/^(?:\.\/)+/, '')
    .replace(/\/+$/, '')
    // Route groups such as `app/(shop)/` are folder names, not regular expressions.
    .replace(/(?<![?*+@!\\])\(([^()|]*)\)/g, '\\($1\\)');
  if (pattern === '' || pattern === '.') return () => true;
  // A folder's name covers its content, but `src/*` still means one level.
  const patterns = /[*?][^/]*$/.test(pattern) ? [pattern] : [pattern, `${pattern}/**`];
  // The capital in `*Test.java` starts a word: `Latest.java` is not meant.
  const flags = usuallyIgnoresCase(platform) && !/\*[A-Z]/.test(pattern) ? 'si' : 's';
  const matches = picomatch(patterns, { dot: true, flags, windows: false });
  return (path) => matches(path);
}
