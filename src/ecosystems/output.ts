// Tells tools' output from other files, for all the ecosystems. A folder's path ends with a slash.
import type { Output } from './ecosystem.ts';
import { ECOSYSTEMS } from './index.ts';

type NameList = Exclude<keyof Output, 'otherFiles' | 'incremental'>;

const OUTPUTS = ECOSYSTEMS.flatMap(({ output }) => output ?? []);

function namesIn(...lists: NameList[]): string[] {
  return OUTPUTS.flatMap((output) => lists.flatMap((list) => output[list] ?? []));
}

/** Makes a test for paths in which one of the names is followed by the pattern `after`. */
function pathWith(names: string[], after: string): (path: string) => boolean {
  const pattern = new RegExp(`(?:^|/)(?:${names.join('|').replaceAll('.', '\\.')})${after}`);
  return (path) => pattern.test(path);
}

export const isInPackages = pathWith(namesIn('packages'), '/');
export const isInBuild = pathWith(namesIn('builds', 'refilled'), '/');
export const isInRefilledBuild = pathWith(namesIn('refilled'), '/');
export const isCheckedCache = pathWith(namesIn('caches'), '/?$');
export const isLockfile = pathWith(namesIn('lockfiles'), '$');
export const isByProduct = pathWith(namesIn('caches', 'litter'), '(?:/|$)');
/** For a folder that git ignores. */
export const isToolsFolder = pathWith(
  namesIn('packages', 'builds', 'refilled', 'caches', 'litter', 'otherFolders'),
  '/$',
);
export const PACKAGE_FOLDERS = namesIn('packages');
export const FOLDER_MARKS = namesIn('marks');

/** For the name of a file that git ignores. */
export function isToolsFile(name: string): boolean {
  return OUTPUTS.some(({ otherFiles }) => otherFiles?.test(name));
}

export function isIncremental(path: string): boolean {
  return OUTPUTS.some(({ incremental }) => incremental?.test(path));
}
