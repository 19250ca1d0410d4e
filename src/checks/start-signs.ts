// A check can exit like any failure, or even with 0, though its tests never started. Only its output
// shows that.
import path from 'node:path';
import { seemsToRunTests } from '../ecosystems/commands.ts';
import { lookAt } from '../system/files.ts';

/** Lines that report a missing program. Task runners pass these on through standard output. */
const MISSING_ON_ANY_STREAM = [
  // `web:test: sh: 1: vitest: not found`
  /sh: (?:line )?(?:\d+: )?\S+: (?:command )?not found$/,
  // pnpm, zsh and cmd.exe
  /Command "\S+" not found|command not found: |is not recognized as an internal/,
  // Yarn
  /Couldn't find the node_modules state file|doesn't seem to have been installed/,
];

/** A test may print such words too, so these count only on standard error. */
const MISSING_ON_STDERR = [
  // `make: pytest: No such file or directory`
  /: not found$|^\S+: .*: (?:No such file or directory|Permission denied)$/,
  // Python, uv and cargo
  /^\S*python\S*: No module named|^error: (?:Failed to spawn|no such command)/,
  // Shells, npm and Bundler
  /[Cc]ommand (?:".*" )?not found|Missing script|Could not find .* in locally installed gems/,
];

export function saysProgramIsMissing(line: string, stream: 'stdout' | 'stderr'): boolean {
  const matches = (pattern: RegExp): boolean => pattern.test(line);
  return (
    MISSING_ON_ANY_STREAM.some(matches) || (stream === 'stderr' && MISSING_ON_STDERR.some(matches))
  );
}

/** The target in `make: 'test' is up to date.` */
export function upToDateTargetIn(line: string): string | undefined {
  return /^g?make: ['`](.+)' is up to date\.$/.exec(line)?.[1];
}

/** Beside a folder named `test`, `make test` does nothing and exits 0. */
export function whyMakeRanNothing(target: string, cwd: string): string | undefined {
  const isMistaken =
    seemsToRunTests(`make ${target}`) && lookAt(path.join(cwd, target))?.isDirectory();
  return isMistaken
    ? `make took ${target} for the folder of that name, and ran nothing. Mark it as .PHONY`
    : undefined;
}
