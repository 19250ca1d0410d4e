import { readdirSync } from 'node:fs';
import path from 'node:path';
import { canRead, textIfFile } from '../../system/files.ts';

const HIDDEN_OR_PACKAGES = /^(?:\.|node_modules$)/;

/** A folder and those below it, less packages, other checkouts, and whatever `isLeftOut` matches. */
export function foldersUnder(folder: string, isLeftOut: RegExp): string[] {
  if (!canRead(folder)) return [];
  const below = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && !HIDDEN_OR_PACKAGES.test(entry.name))
    .map(({ name }) => path.join(folder, name))
    .filter((each) => !isLeftOut.test(each.replaceAll(path.sep, '/')) && !isOtherCheckout(each));
  return [folder, ...below.flatMap((each) => foldersUnder(each, isLeftOut))];
}

/** Another agent may be running its tests in a worktree. A submodule is part of the build. */
function isOtherCheckout(folder: string): boolean {
  return /^gitdir: .*\/worktrees\/[^/]+$/.test(textIfFile(path.join(folder, '.git')).trim());
}
