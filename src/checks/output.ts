// Finds the changed files that are a check's output. The agent ran the same checks, so such a file may
// be among its changes. Our run may write the same content again, so only the file's time shows it.
import { isSourceFile } from '../ecosystems/index.ts';
import { isInBuild } from '../ecosystems/output.ts';
import { lookAt } from '../system/files.ts';
import type { GateRequest } from './request.ts';

const OTHER_SOURCE = /\.(?:sh|sql|tf|s?css|md|ya?ml|toml)$/;

/** A formatter rewrites source files, so a new time on one does not show that a check made it. */
function mayBeOutput(path: string): boolean {
  return isInBuild(path) || !(isSourceFile(path) || OTHER_SOURCE.test(path));
}

/** Call it before the checks. The returned function lists the changed files written since then. */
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
