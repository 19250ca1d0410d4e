// A new worktree has none of the packages that git ignores, so its test runner may be missing.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { PACKAGE_FOLDERS } from '../ecosystems/output.ts';
import { mainCheckout, type Repository } from '../git/repository.ts';

/** A folder of packages that the main checkout has for a check, and that this worktree lacks. */
export function packagesLacking(repository: Repository, cwd = '.'): string | undefined {
  const parts = path.posix.normalize(cwd).split('/');
  const folders = ['.', ...parts.map((_, at) => parts.slice(0, at + 1).join('/'))];
  const main = mainCheckout(repository);
  return folders
    .flatMap((folder) => PACKAGE_FOLDERS.map((name) => path.posix.join(folder, name)))
    .find(
      (each) => existsSync(path.join(main, each)) && !existsSync(path.join(repository.root, each)),
    );
}
