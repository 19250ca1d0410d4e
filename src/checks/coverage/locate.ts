// Finds the file of the tree that a report of coverage means. Two folders may each have a `cart.js`,
// so the last part of a path is never enough.
import path, { posix } from 'node:path';
import { ECOSYSTEMS } from '../../ecosystems/index.ts';
import { textIfFile } from '../../system/files.ts';
import type { PathKey } from '../../system/letter-case.ts';
import { insideRoot } from '../../system/paths.ts';
import { groupBy } from '../../text/group.ts';
import type { Spelling } from './sink.ts';

const MANIFESTS = ECOSYSTEMS.flatMap(({ proposer }) => proposer?.manifests ?? []);

/** The last part of a path, with either kind of slash. */
export function baseNameOf(spelt: string): string {
  return spelt.slice(Math.max(spelt.lastIndexOf('/'), spelt.lastIndexOf('\\')) + 1);
}

/** Apart from a report's own spellings, every path here is from the root. */
export class Locator {
  readonly #root: string;
  readonly #cwd: string;
  readonly #keyOf: PathKey;
  /** Git's spelling of each file, by its key. */
  readonly #files: Map<string, string>;
  readonly #byName: Map<string, string[]>;
  readonly #declared = new Map<string, string | undefined>();

  /** Of two files with one key, the later spelling counts. */
  constructor(root: string, cwd: string, files: string[], keyOf: PathKey) {
    this.#root = root;
    this.#cwd = cwd;
    this.#keyOf = keyOf;
    this.#files = new Map(files.map((file) => [keyOf(file), file]));
    this.#byName = groupBy(this.#files.values(), (file) => keyOf(baseNameOf(file)));
  }

  /** Returns several files if the report does not say which of them it means. */
  filesFor({ name: spelt, sources, jvm }: Spelling, report: string): string[] {
    const name = spelt.replaceAll('\\', '/');
    const namesakes = this.#byName.get(this.#keyOf(baseNameOf(name)));
    if (!namesakes) return [];
    if (jvm) {
      const classes = namesakes.filter((file) => this.#isInPackage(file, jvm.package));
      const grouped = classes.filter((file) => `/${file}`.includes(`/${jvm.groups.at(-1)}/`));
      return nearest(grouped.length ? grouped : classes, report);
    }
    const imported = namesakes.filter((file) => this.#importPathOf(file) === name);
    if (imported.length) return nearest(imported, report);

    for (const start of this.#startsFor(report)) {
      const found = (sources?.length ? sources : ['.'])
        .map((source) => path.resolve(this.#root, start, source.replaceAll('\\', '/'), name))
        .flatMap((file) => insideRoot(this.#root, file) ?? [])
        .flatMap((file) => this.#files.get(this.#keyOf(file)) ?? []);
      if (found.length) return [...new Set(found)];
    }
    return [];
  }

  /** In a workspace, each package's runner writes a report there, with paths from that package. */
  #startsFor(report: string): string[] {
    const own = this.#folderWith(MANIFESTS, report);
    const isBelow = own !== undefined && !posix.relative(this.#cwd, own).startsWith('..');
    return isBelow && own !== this.#cwd ? [own, this.#cwd] : [this.#cwd, '.'];
  }

  /** The nearest folder above a file that holds one of `names`. */
  #folderWith(names: string[], file: string): string | undefined {
    const folder = posix.dirname(file);
    const isThere = (name: string): boolean =>
      this.#files.has(this.#keyOf(posix.join(folder, name)));
    if (names.some(isThere)) return folder;
    return folder === file ? undefined : this.#folderWith(names, folder);
  }

  /** Go's profiles name a file by its module, as in `example.com/shop/cart.go`. */
  #importPathOf(file: string): string | undefined {
    const folder = file.endsWith('.go') ? this.#folderWith(['go.mod'], file) : undefined;
    if (folder === undefined) return undefined;
    const module = this.#declaredIn(posix.join(folder, 'go.mod'), /^\s*module\s+"?([^\s"]+)/m);
    return module && posix.join(module, posix.relative(folder, file));
  }

  /**
   * Goes by the `package` line, as Kotlin's folders may differ. Scala may split that line in
   * several.
   */
  #isInPackage(file: string, name: string): boolean {
    if (/(?:^|\/)src\/test\//.test(file)) return false;
    const declared = this.#declaredIn(file, /^\s*package\s+([\p{L}\d_.`]+)/mu) ?? '';
    const isByFolder = name !== '' && `/${posix.dirname(file)}`.endsWith(`/${name}`);
    if (isByFolder && file.endsWith('.scala')) return true;
    return declared.replaceAll('`', '').replaceAll('.', '/') === name;
  }

  #declaredIn(file: string, pattern: RegExp): string | undefined {
    if (!this.#declared.has(file)) {
      this.#declared.set(file, pattern.exec(textIfFile(path.join(this.#root, file)))?.[1]);
    }
    return this.#declared.get(file);
  }
}

/** The files that share the most folders with the report, which lies in their own module. */
function nearest(files: string[], report: string): string[] {
  const steps = report.split('/');
  const shared = files.map((file) => file.split('/').findIndex((step, at) => step !== steps[at]));
  return files.filter((_, at) => shared[at] === Math.max(...shared));
}
