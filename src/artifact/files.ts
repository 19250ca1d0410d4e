import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { ReturnslipError } from '../contract/errors.ts';
import { LIMITS } from '../contract/limits.ts';
import { lookAt } from '../system/files.ts';

type ArtifactFile = { state: 'present'; text: string } | { state: 'absent' | 'empty' | 'link-out' };

/** Reads an index or a sidecar. A link that leads out of its folder is not followed. */
export function readArtifactFile(file: string): ArtifactFile {
  if (lookAt(file)?.isSymbolicLink() && !staysInFolder(file)) return { state: 'link-out' };
  return readFollowingLinks(file);
}

export function readFollowingLinks(file: string): ArtifactFile {
  const stat = existsSync(file) ? statSync(file) : undefined;
  if (!stat?.isFile()) return { state: 'absent' };
  if (stat.size === 0) return { state: 'empty' };
  if (stat.size > LIMITS.artifactBytes) {
    throw new ReturnslipError(
      'limit',
      `${file} is over the size limit of ${LIMITS.artifactBytes / 2 ** 20} MiB. Split it.`,
    );
  }
  return { state: 'present', text: readFileSync(file, 'utf8') };
}

function staysInFolder(link: string): boolean {
  try {
    return realpathSync(link).startsWith(realpathSync(path.dirname(link)) + path.sep);
  } catch {
    return false;
  }
}
