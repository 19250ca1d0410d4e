import { usuallyIgnoresCase } from '../contract/fence.ts';

/** Where a text names a whole path: `src/a.js`, and not just `lib/src/a.js` or `src/a.json`. */
export function mentionsOf(
  text: string,
  path: string,
  root = '.',
  platform = process.platform,
): number[] {
  if (!usuallyIgnoresCase(platform)) return placesOf(text, path, root);
  // The word "license" does not name the file `LICENSE`.
  const isPlainWord = !/[./]/.test(path);
  // Each character keeps its place in the text.
  const plain = (words: string): string => {
    const slashed = platform === 'win32' ? words.replaceAll('\\', '/') : words;
    return isPlainWord ? slashed : slashed.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase());
  };
  // Without its drive, the root ends both `C:/shop` and `/c/shop`.
  return placesOf(plain(text), plain(path), plain(root).replace(/^[a-z]:/i, ''));
}

function placesOf(text: string, path: string, root: string): number[] {
  const places: number[] = [];
  for (let at = text.indexOf(path); at >= 0; at = text.indexOf(path, at + 1)) {
    const before = text.slice(Math.max(0, at - root.length - 2), at);
    const after = text.slice(at + path.length, at + path.length + 2);
    const startsThere =
      /(?:^|[^\p{L}\p{N}_./-])(?:\.\/)?$/u.test(before) || before.endsWith(`${root}/`);
    if (startsThere && !/^(?:[\p{L}\p{N}_-]|[./][\p{L}\p{N}_])/u.test(after)) places.push(at);
  }
  return places;
}

export function mentions(text: string, path: string, root?: string): boolean {
  return mentionsOf(text, path, root).length > 0;
}
