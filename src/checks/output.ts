// The agent ran the same checks, so their output may be among its changes, and come out the same.
import { isSourceFile } from '../ecosystems/index.ts';
import { isInBuild } from '../ecosystems/output.ts';
import { lookAt } from '../system/files.ts';
import type { GateRequest } from './request.ts';

const OTHER_SOURCE = /\.(?:sh|sql|tf|s?css|md|ya?ml|toml)$/;

/** A formatter rewrites source files, so a new time on one does not show that a check made it. */
function mayBeOutput(path: string): boolean {
  return isInBuild(path) || !(isSourceFile(path) || OTHER_SOURCE.test(path));
}

/** Gives a function that tells which of the changed files have been written since. */
export function watchOutput(root: string, { changes, ignored }: GateRequest): () => Set<string> {
  const candidates = changes
    .filter(({ owner }) => owner === 'agent' || owner === 'unknown')
    .map(({ path }) => path)
    .filter(mayBeOutput)
    .concat(ignored);
  const writtenAt = (path: string): number | undefined => lookAt(`${root}/${path}`)?.mtimeMs;
  const times = candidates.map(writtenAt);
  return () => new Set(candidates.filter((path, at) => writtenAt(path) !== times[at]));
}
