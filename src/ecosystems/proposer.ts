// How `init` finds an ecosystem's checks.
import { existsSync } from 'node:fs';
import path from 'node:path';
import picomatch from 'picomatch';
import { namesIn, textIfFile } from '../system/files.ts';
import { normaliseText } from '../text/read-text.ts';

export interface ProposedCheck {
  name: string;
  run: string;
  subset?: string;
  junit?: string;
  /** Only where git ignores it, and no new package is needed. */
  coverage?: string;
  cwd?: string;
  /** A proposer gives them from its part's folder. */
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

/** A rule for all that is in a folder, such as `dist/*`, counts as one for the folder. */
function isRuleFor(file: string, rule: string): boolean {
  const pattern = rule.trim().replace(/^!|\/$/g, '');
  const glob = pattern.includes('/') ? pattern.replace(/^\/|(?<=\w)\/\*+$/g, '') : `**/${pattern}`;
  return /^\/?[^#/]/.test(pattern) && picomatch(glob, { dot: true })(file);
}

/** One folder of a project that has a manifest of its own, such as a package or a crate. */
export class Part {
  readonly #root: string;
  /** From the root, which itself is `.`. */
  readonly folder: string;

  constructor(root: string, folder: string) {
    this.#root = root;
    this.folder = folder;
  }

  has(file: string): boolean {
    return existsSync(path.join(this.#root, this.folder, file));
  }

  text(file: string): string {
    return normaliseText(textIfFile(path.join(this.#root, this.folder, file)) ?? '');
  }

  /** By their paths from this part. */
  filesIn(folder: string): string[] {
    const names = namesIn(path.join(this.#root, this.folder, folder));
    return names.map((name) => path.posix.join(folder, name));
  }

  /** By the `.gitignore` files here and above, for a file or folder that need not exist yet. */
  ignores(name: string): boolean {
    for (const above of this.upwards) {
      const file = path.posix.relative(`/${above.folder}`, `/${this.folder}/${name}`);
      const rules = above.text('.gitignore').split('\n');
      const last = rules.findLast((rule) => isRuleFor(file, rule));
      if (last) return !last.startsWith('!');
    }
    return false;
  }

  /** This folder and those above it, nearest first. A workspace keeps its lockfile at the top. */
  get upwards(): Part[] {
    if (this.folder === '.') return [this];
    return [this, ...new Part(this.#root, path.posix.dirname(this.folder)).upwards];
  }

  isInside(other: Part): boolean {
    return this.upwards.slice(1).some(({ folder }) => folder === other.folder);
  }

  /** The folders that a manifest reaches by a relative path, as in `path = "../core"`. */
  reachedFrom(manifest: string): string[] {
    return (this.text(manifest).match(/(?<=[\s"':])\.\.\/[\w./-]*\w/g) ?? [])
      .map((relative) => path.posix.join(this.folder, relative))
      .filter((folder) => !folder.startsWith('..'));
  }
}

export interface Proposer {
  /** The tools that it proposes, as `init --help` lists them. */
  knows: string[];
  /** The names of the files that make a folder a part. */
  manifests: string[];
  /** The root is asked even if it has no manifest. */
  needsNoManifest?: boolean;
  /** Asked only if no other ecosystem has a check, as `make test` usually wraps one of those. */
  isLastResort?: boolean;
  /** A glob for the files at the top of a workspace that its members share, such as the lockfile. */
  sharedFiles?: string;
  /** `parts` are all of this ecosystem's. A member of a workspace that is tested whole has no checks. */
  checksOf(part: Part, parts: Part[]): ProposedCheck[];
  /** The folders of the project that a part needs, besides those that a relative path names. */
  needs?(part: Part, parts: Part[]): string[];
}
