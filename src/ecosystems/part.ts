import { existsSync } from 'node:fs';
import path from 'node:path';
import picomatch from 'picomatch';
import { namesIn, textIfFile } from '../system/files.ts';
import { normaliseText } from '../text/read-text.ts';

/** One folder of a project that has a manifest of its own, such as a package or a crate. */
export class Part {
  readonly #root: string;
  /** The path from the project's root. The root itself is `.`. */
  readonly folder: string;

  constructor(root: string, folder: string) {
    this.#root = root;
    this.folder = folder;
  }

  has(file: string): boolean {
    return existsSync(path.join(this.#root, this.folder, file));
  }

  hasAny(files: string[]): boolean {
    return files.some((file) => this.has(file));
  }

  /** Empty for a file that is not there. */
  text(file: string): string {
    return normaliseText(textIfFile(path.join(this.#root, this.folder, file)) ?? '');
  }

  /** The texts of those of the files that are there, one after the other. */
  textOfAll(files: string[]): string {
    return files
      .map((file) => this.text(file))
      .filter(Boolean)
      .join('\n');
  }

  /** The entries of a folder, by their paths from this part. */
  filesIn(folder: string): string[] {
    const names = namesIn(path.join(this.#root, this.folder, folder));
    return names.map((name) => path.posix.join(folder, name));
  }

  /** Whether a `.gitignore` here or above ignores a file or folder, which need not exist yet. */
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

/** Whether a line of `.gitignore` is about a path. A line such as `dist/*` counts for `dist` too. */
function isRuleFor(file: string, rule: string): boolean {
  const pattern = rule.trim().replace(/^!|\/$/g, '');
  const isCommentOrBlank = !/^\/?[^#/]/.test(pattern);
  if (isCommentOrBlank) return false;
  const glob = pattern.includes('/') ? pattern.replace(/^\/|(?<=\w)\/\*+$/g, '') : `**/${pattern}`;
  return picomatch(glob, { dot: true })(file);
}
