// Tells the files of results that a run wrote from those that were there before.
import { readdirSync } from 'node:fs';
import path from 'node:path';
import picomatch from 'picomatch';
import type { ReportFiles } from '../../ecosystems/ecosystem.ts';
import { canRead, lookAt } from '../../system/files.ts';
import { realPath } from '../../system/paths.ts';

/** Call this before the run, and the function that it gives afterwards. */
export function watchFiles(find: () => string[]): () => ReportFiles {
  const changedAt = (file: string): number | undefined => lookAt(file)?.ctimeMs;
  const before = new Map(find().map((file) => [file, changedAt(file)]));
  return () => {
    const files = find();
    const isOlder = (file: string): boolean => before.get(file) === changedAt(file);
    return { written: files.filter((file) => !isOlder(file)), older: files.filter(isOlder) };
  };
}

/** The files that a path or glob names. */
export function filesNamed(cwd: string, pattern: string): string[] {
  const { base, glob, isGlob } = picomatch.scan(pattern);
  if (!isGlob) return [path.resolve(cwd, pattern)].filter((file) => lookAt(file));
  const folder = path.resolve(cwd, base);
  if (!lookAt(realPath(folder))?.isDirectory() || !canRead(folder)) return [];
  const matches = picomatch(glob, { dot: true });
  const depth = glob.includes('**') ? Infinity : glob.split('/').length;
  return filesUnder(folder, depth).filter((file) =>
    matches(path.relative(folder, file).replaceAll(path.sep, '/')),
  );
}

function filesUnder(folder: string, depth: number): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    if (!entry.isDirectory()) return file;
    const isSearched = depth > 1 && entry.name !== 'node_modules' && entry.name !== '.git';
    return isSearched && canRead(file) ? filesUnder(file, depth - 1) : [];
  });
}
