// Saves copying packages and rebuilding them for each checkout. A checkout is always a new clone, but
// it borrows those folders from a cache on disk, the shelf, and gives them back afterwards.
import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import {
  copyFolder,
  type CopyNotes,
  type CopyTarget,
  dropAdditions,
} from '../../system/copy-folder.ts';
import { lookAt, textIfFile } from '../../system/files.ts';
import { insideRoot, realPath } from '../../system/paths.ts';
import { makeScratch, tryToRemove, withScratch } from '../../system/scratch.ts';
import {
  ITEM_PREFIX,
  type Label,
  LABEL_FILE,
  labelOf,
  LINK_PREFIX,
  openShelf,
  trimShelf,
  tryToMove,
} from '../../store/shelf.ts';
import { digest } from '../../text/digest.ts';
import { parseJsonObject } from '../../text/json.ts';

const NOTES_FILE = 'notes.json';
const CONTENT = 'content';

interface BuildNotes {
  /**
   * A compiler's cache holds absolute paths, so each checkout is reached through a link of this
   * name.
   */
  link: string;
  bytes: number;
}

/** A folder that goes back to the shelf when the checkout is removed. */
interface Loan {
  name: string;
  /** The user's folder that it stands for. */
  source: string;
  /** The folder in the checkout. */
  folder: string;
  /** Removes what must not be kept, and returns the notes for the next run. */
  tidy: () => CopyNotes | BuildNotes;
}

/**
 * Gives `work` a temporary folder, and the cache if it can be used. If the shelf filled up or was
 * deleted meanwhile, the result cannot be trusted, and `work` is called again without the cache.
 */
export async function withWarmCache<Result>(
  { trees, signal }: Pick<CopyTarget, 'trees' | 'signal'>,
  work: (scratch: string, cache?: WarmCache) => Promise<Result>,
): Promise<Result> {
  const cache = WarmCache.open(trees);
  if (!cache) return withScratch(work);
  try {
    const result = await work(cache.scratch, cache);
    if (cache.isIntact() || signal?.aborted) return result;
  } catch (error) {
    if (signal?.aborted || !cache.isReliedOn) throw error;
  } finally {
    cache.close();
  }
  return withScratch(work);
}

export class WarmCache {
  readonly scratch: string;
  readonly #shelf: string;
  readonly #loans: Loan[] = [];
  readonly #links: string[] = [];
  #hasTaken = false;

  private constructor(shelf: string, scratch: string) {
    this.#shelf = shelf;
    this.scratch = scratch;
  }

  /** Items are moved, which cannot cross disks. So the scratch folder may have to stay on the shelf. */
  static open(trees: string[]): WarmCache | undefined {
    const shelf = openShelf(trees);
    if (!shelf) return undefined;
    try {
      const made = makeScratch(shelf);
      const moved = path.join(realPath(tmpdir()), path.basename(made));
      return new WarmCache(shelf, tryToMove(made, moved) ? moved : made);
    } catch {
      return undefined;
    }
  }

  /** Whether a fault of the shelf could have made the work fail. */
  get isReliedOn(): boolean {
    return this.#hasTaken || this.#links.length > 0 || path.dirname(this.scratch) === this.#shelf;
  }

  isIntact(): boolean {
    return (
      fs.existsSync(this.scratch) && this.#links.every((link) => lookAt(link)?.isSymbolicLink())
    );
  }

  /** Does what `copyFolder` does, but copies only what differs from the last run's copy. */
  async mirror(from: string, to: string, target: CopyTarget): Promise<void> {
    const source = realPath(from);
    if (!lookAt(source) || insideRoot(target.root, to) === undefined) return;
    const name = digest(`copy ${source}`);
    const notes = await copyFolder(source, to, target, this.#take<CopyNotes>(name, to));
    if (!notes) return;
    const tidy = (): CopyNotes => {
      dropAdditions(to, notes);
      return notes;
    };
    this.#loans.push({ name, source, folder: to, tidy });
  }

  /** See `FreshCheckout.keepBuild`. `source` is the user's repository. */
  keepBuild(source: string, root: string, folder: string, trim: () => void): string {
    const place = insideRoot(root, folder);
    if (!place || lookAt(folder)) return folder;
    const name = digest(`build ${source} ${place}`);
    const earlier = this.#take<BuildNotes>(name, folder);
    // A program that cleans caches may have removed some of the files.
    if (earlier && earlier.bytes !== bytesIn(folder)) tryToRemove(folder);

    const link = earlier?.link ?? LINK_PREFIX + randomUUID().slice(0, 8);
    const alias = path.join(this.#shelf, link);
    this.#links.push(alias);
    fs.symlinkSync(root, alias, 'junction');
    const tidy = (): BuildNotes => {
      trim();
      return { link, bytes: bytesIn(folder) };
    };
    this.#loans.push({ name, source, folder, tidy });
    return path.join(alias, place);
  }

  close(): void {
    // The links go first, since the next run may make them again as soon as it has the item.
    for (const link of this.#links) tryToRemove(link);
    for (const loan of this.#loans.toReversed()) {
      try {
        this.#giveBack(loan);
      } catch {
        // The next run makes it anew.
      }
    }
    tryToRemove(this.scratch);
    trimShelf();
  }

  #take<Notes extends object>(name: string, to: string): Notes | undefined {
    const held = path.join(fs.mkdtempSync(path.join(this.scratch, '.taken-')), 'item');
    if (!tryToMove(path.join(this.#shelf, ITEM_PREFIX + name), held)) return undefined;
    this.#hasTaken = true;
    const notes = parseJsonObject<Notes>(textIfFile(path.join(held, NOTES_FILE)));
    if (!notes || !labelOf(held)) return undefined;
    fs.mkdirSync(path.dirname(to), { recursive: true });
    return tryToMove(path.join(held, CONTENT), to) ? (notes as Notes) : undefined;
  }

  /** Throws if another run has put its own copy on the shelf first, which is then kept. */
  #giveBack({ name, source, folder, tidy }: Loan): void {
    // A check may have replaced a folder above with a link. The move would then take the user's files.
    if (!lookAt(folder)?.isDirectory() || realPath(folder) !== folder) return;
    const notes = tidy();
    const label: Label = { version: 1, source, bytes: notes.bytes };
    const item = fs.mkdtempSync(path.join(this.scratch, '.kept-'));
    fs.renameSync(folder, path.join(item, CONTENT));
    fs.writeFileSync(path.join(item, NOTES_FILE), JSON.stringify(notes));
    fs.writeFileSync(path.join(item, LABEL_FILE), JSON.stringify(label));
    fs.renameSync(item, path.join(this.#shelf, ITEM_PREFIX + name));
  }
}

/** The lengths of names are added, so that the loss of an empty file shows too. */
function bytesIn(top: string): number {
  let bytes = 0;
  const files = [top];
  for (const file of files) {
    const stat = fs.lstatSync(file);
    bytes += path.basename(file).length;
    if (!stat.isDirectory()) bytes += stat.size;
    else for (const name of fs.readdirSync(file)) files.push(path.join(file, name));
  }
  return bytes;
}
