// Finds the files that prose may mean. It often gives only the end of a path.
import os from 'node:os';
import path from 'node:path';
import type { Ownership } from '../../contract/owner.ts';
import type { Change } from '../../git/changes.ts';
import { projectFiles } from '../../git/list-files.ts';
import { askGit, records } from '../../git/run.ts';
import { lookAt } from '../../system/files.ts';
import { type PathKey, pathKeyIn } from '../../system/letter-case.ts';
import { withDrive } from '../../system/paths.ts';
import { withSlashes } from '../../system/printed-paths.ts';

export class NamedFiles {
  readonly root: string;
  readonly changes: (Change & Ownership)[];
  readonly #keyOf: PathKey;
  #all?: Promise<string[]>;

  constructor(root: string, changes: (Change & Ownership)[]) {
    this.root = root;
    this.changes = changes;
    this.#keyOf = pathKeyIn(root);
  }

  changesTo(name: string): (Change & Ownership)[] {
    return this.changes.filter((change) => this.mayMean(name, change.path));
  }

  /** The files on disk that a name may mean, by their paths from the root. For a folder, the files in it. */
  async existing(name: string): Promise<string[]> {
    this.#all ??= projectFiles(this.root);
    const listed = (await this.#all).filter((file) => this.mayMean(name, file));
    // A file outside the project is found only by its whole path.
    const found = listed.length ? listed : [this.#fromRoot(name)];
    const onDisk = found.filter((file) => lookAt(path.resolve(this.root, file)));
    return onDisk.length ? onDisk : this.#ignored(name);
  }

  /** This walks `node_modules` too, so it is asked only about a name that nothing else explains. */
  async #ignored(name: string): Promise<string[]> {
    const last = path.posix.basename(name).replace(/[[\]]/g, '?');
    const glob = `:(glob,icase)**/${last}${name.endsWith('/') ? '/**' : ''}`;
    const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--', glob];
    const listed = await askGit(this.root, args, { env: { GIT_LITERAL_PATHSPECS: '0' } });
    return records(listed, '\0').filter((file) => this.mayMean(name, file));
  }

  mayMean(name: string, file: string): boolean {
    const end = `/${this.#fromRoot(name).replace(/^(?:\.\.?\/)+/, '')}`.toLowerCase();
    const whole = `/${file}`.toLowerCase();
    return end.endsWith('/') ? whole.includes(end) : whole.endsWith(end);
  }

  /** The newest of the files' modification times. */
  lastWritten(files: string[]): number {
    const times = files.map((file) => lookAt(path.resolve(this.root, file))?.mtimeMs ?? 0);
    return times.reduce((newest, time) => Math.max(newest, time), 0);
  }

  /** For a whole path in the project, its part after the root. */
  afterRoot(whole: string): string | undefined {
    const start = `${withSlashes(this.root)}/`;
    const absolute = withSlashes(withDrive(whole));
    const isInside = this.#keyOf(absolute).startsWith(this.#keyOf(start));
    return isInside ? absolute.slice(start.length) : undefined;
  }

  #fromRoot(name: string): string {
    const whole = name.replace(/^~(?=\/)/, os.homedir());
    const inside = this.afterRoot(whole);
    if (inside !== undefined) return inside;
    // `/docs/a.md` may start at the project's root.
    return whole.startsWith('/') && !lookAt(whole) ? whole.slice(1) : withSlashes(whole);
  }
}
