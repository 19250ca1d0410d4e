// Where packages and builds wait between two checkouts. A run takes an item by moving it away, so no
// two runs share one, there is no lock, and an item that a killed run took is never reused.
import { chmodSync, existsSync, mkdirSync, renameSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { DAY_MS, LIMITS } from '../contract/limits.ts';
import { parseJsonObject } from '../text/json.ts';
import { isOwnFolder, canRead, lookAt, namesIn, textIfFile } from '../system/files.ts';
import { locate, realPath } from '../system/paths.ts';
import { makeScratch, sweepScratch, tryToRemove } from '../system/scratch.ts';

export const LABEL_FILE = 'label.json';
export const ITEM_PREFIX = 'item-';
export const LINK_PREFIX = 'link-';

export interface Label {
  version: 1;
  /** The user's folder that the item is for. The item goes when that is gone. */
  source: string;
  bytes: number;
}

interface Bound {
  bytes: number;
  days: number;
}

function shelfFolder(): string {
  const { RETURNSLIP_CACHE_DIR, XDG_CACHE_HOME } = process.env;
  const caches = XDG_CACHE_HOME || path.join(homedir(), '.cache');
  const ours = RETURNSLIP_CACHE_DIR || path.join(caches, 'returnslip');
  return realPath(path.resolve(ours, 'warm'));
}

/** Nothing if it cannot be made, is another user's, or would lie in one of the user's trees. */
export function openShelf(trees: string[]): string | undefined {
  try {
    const shelf = shelfFolder();
    if (locate(trees, shelf)) return undefined;
    mkdirSync(shelf, { recursive: true, mode: 0o700 });
    if (!isOwnFolder(shelf)) return undefined;
    if (lookAt(shelf)!.mode & 0o077) chmodSync(shelf, 0o700);
    return shelf;
  } catch {
    return undefined;
  }
}

export function labelOf(item: string): Label | undefined {
  const label = parseJsonObject<Label>(textIfFile(path.join(item, LABEL_FILE)));
  return label?.version === 1 ? (label as Label) : undefined;
}

/** Keeps the items that were used last, as far as the bound allows. Gives the bytes that it freed. */
export function trimShelf(
  bound: Bound = { bytes: LIMITS.warmBytes, days: LIMITS.warmDays },
): number {
  const shelf = shelfFolder();
  if (!isOwnFolder(shelf) || !canRead(shelf)) return 0;
  sweepScratch(shelf);
  let [kept, freed] = [0, 0];
  try {
    for (const link of startingWith(shelf, LINK_PREFIX)) {
      if (!existsSync(link) || lookAt(link)?.isDirectory()) tryToRemove(link);
    }
    const items = startingWith(shelf, ITEM_PREFIX)
      .map((item) => ({ item, usedAt: lookAt(path.join(item, LABEL_FILE))?.mtimeMs ?? 0 }))
      .sort((a, b) => b.usedAt - a.usedAt);
    for (const { item, usedAt } of items) {
      const { source = '', bytes = 0 } = labelOf(item) ?? {};
      const isRecent = bound.days > 0 && Date.now() - usedAt < bound.days * DAY_MS;
      if (isRecent && existsSync(source) && kept + bytes <= bound.bytes) kept += bytes;
      else {
        const wasDiscarded = discard(item);
        if (wasDiscarded) freed += bytes;
      }
    }
  } catch {
    // The shelf is read-only, or is being deleted. Neither may cost a run its verdict.
  }
  return freed;
}

/** Moved away first, so that no run takes half of it. False if a run was quicker. */
function discard(item: string): boolean {
  const bin = makeScratch(path.dirname(item));
  const isMoved = tryToMove(item, path.join(bin, 'item'));
  tryToRemove(bin);
  return isMoved;
}

export function tryToMove(from: string, to: string): boolean {
  try {
    renameSync(from, to);
    return true;
  } catch {
    return false;
  }
}

function startingWith(shelf: string, prefix: string): string[] {
  return namesIn(shelf)
    .filter((name) => name.startsWith(prefix))
    .map((name) => path.join(shelf, name));
}
