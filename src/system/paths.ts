import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';

const LONGEST_PATH = 1024;

/** Resolves links in as much of a path as exists. */
export function realPath(file: string): string {
  if (file.length > LONGEST_PATH) return file;
  let existing = file;
  while (!existsSync(existing) && path.dirname(existing) !== existing) {
    existing = path.dirname(existing);
  }
  return existsSync(existing)
    ? path.join(realpathSync.native(existing), path.relative(existing, file))
    : file;
}

/** Git Bash spells `C:\shop` as `/c/shop`, which Node on Windows would take for `C:\c\shop`. */
export function withDrive(file: string, platform = process.platform, exists = existsSync): string {
  if (platform !== 'win32') return file;
  const typed = /^\/(?:cygdrive\/)?([a-z])(?:\/|$)/i.exec(file);
  // A path from a transcript has been resolved against its command's folder already.
  const resolved = /^[a-z]:\\([a-z])\\/i.exec(file);
  const start = typed ?? (resolved && !exists(resolved[0]) ? resolved : null);
  if (!start) return file;
  return path.win32.join(`${start[1]!.toUpperCase()}:\\`, file.slice(start[0].length));
}

/** A temporary folder on Windows often has a short name in its path, such as `RUNNER~1`. */
function withLongNames(folder: string): string {
  return process.platform === 'win32' && folder.includes('~') ? realPath(folder) : folder;
}

/**
 * A path as git names it, or nothing if it lies outside the root. Links among its folders are
 * resolved. The file itself is never followed or opened.
 */
export function insideRoot(root: string, file: string): string | undefined {
  if (/^~[/\\]/.test(file)) return undefined;
  const absolute = path.resolve(root, withDrive(file));
  const resolved = path.join(realPath(path.dirname(absolute)), path.basename(absolute));
  const relative = path.relative(withLongNames(root), resolved);
  // On macOS, git composes the accents that the file system has decomposed.
  const parts = (process.platform === 'darwin' ? relative.normalize() : relative).split(path.sep);
  return parts[0] === '..' || path.isAbsolute(parts.join(path.sep)) ? undefined : parts.join('/');
}

/** The worktree that a file is in, and its path there. One worktree may lie inside another. */
export function locate(roots: string[], file: string): { root: string; path: string } | undefined {
  for (const root of roots.toSorted((a, b) => b.length - a.length)) {
    const inside = insideRoot(root, file);
    if (inside !== undefined) return { root, path: inside };
  }
  return undefined;
}
