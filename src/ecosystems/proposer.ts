// How `init` finds an ecosystem's checks.
import type { Part } from './part.ts';

export interface ProposedCheck {
  name: string;
  run: string;
  subset?: string;
  junit?: string;
  /** A report of coverage. It is proposed only if git ignores it, and it needs no new package. */
  coverage?: string;
  cwd?: string;
  /** Globs from the part's folder. `init` rewrites them to start at the root. */
  paths?: string[];
  retries?: number;
}

/**
 * A check that the lockfile agrees with the manifest. A build may mend the lockfile, so this check
 * is listed first and is not retried. Its command must write nothing in the project.
 */
export function lockfileCheck(tool: string, run: string, paths: string[]): ProposedCheck {
  return { name: `${tool}-lockfile`, run, paths, retries: 0 };
}

export interface Proposer {
  /** The tools that it proposes, as `init --help` lists them. */
  knows: string[];
  /** The names of the files that make a folder a part. */
  manifests: string[];
  /** The root is asked even if it has no manifest. */
  needsNoManifest?: boolean;
  /** Asked only if no other ecosystem proposes a check, as `make test` usually wraps such a check. */
  isLastResort?: boolean;
  /** A glob for the files at the top of a workspace that its members share, such as the lockfile. */
  sharedFiles?: string;
  /** `parts` are all of this ecosystem's. A member of a workspace that is tested whole has no checks. */
  checksOf(part: Part, parts: Part[]): ProposedCheck[];
  /** The folders of the project that a part needs, besides those that a relative path names. */
  needs?(part: Part, parts: Part[]): string[];
}
