import { evenCase, evenSlashes } from '../system/path-spelling.ts';

/** Text that ends where a path may begin, perhaps with `./`. */
const PATH_MAY_START = /(?:^|[^\p{L}\p{N}_./-])(?:\.\/)?$/u;
/** Text that would make the path longer. A full stop that ends a sentence does not. */
const PATH_GOES_ON = /^(?:[\p{L}\p{N}_-]|[./][\p{L}\p{N}_])/u;

/** Each index at which a text names a whole path: `src/a.js`, but not `lib/src/a.js` or `src/a.json`. */
export function mentionsOf(
  text: string,
  path: string,
  root = '.',
  platform = process.platform,
): number[] {
  // The word "license" does not name the file `LICENSE`.
  const isPlainWord = !/[./]/.test(path);
  const even = (words: string): string =>
    evenSlashes(isPlainWord ? words : evenCase(words, platform), platform);
  // Without its drive, the root is the end of both `C:/shop` and `/c/shop`.
  return placesOf(even(text), even(path), even(root).replace(/^[a-z]:/i, ''));
}

function placesOf(text: string, path: string, root: string): number[] {
  const places: number[] = [];
  for (let at = text.indexOf(path); at >= 0; at = text.indexOf(path, at + 1)) {
    const before = text.slice(Math.max(0, at - root.length - 2), at);
    const after = text.slice(at + path.length, at + path.length + 2);
    const startsThere = PATH_MAY_START.test(before) || before.endsWith(`${root}/`);
    if (startsThere && !PATH_GOES_ON.test(after)) places.push(at);
  }
  return places;
}

export function mentions(text: string, path: string, root?: string): boolean {
  return mentionsOf(text, path, root).length > 0;
}
