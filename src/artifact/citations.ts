import { isSourceFile } from '../ecosystems/index.ts';
import { normaliseText } from '../text/read-text.ts';
import { proseLines } from './index-text.ts';

export interface Citation {
  path: string;
  /** The last line that it names. */
  line: number;
  typed: string;
}

/** A word that starts as `src/cart.js:4` or `src/cart.js:4-9` does. */
const CITATION = /^(.*?[\p{L}\p{N}_\])]):(\d{1,9})(?:[-–](\d{1,9}))?(?![\p{L}\p{N}_])/u;
/** With no slash, only a familiar ending tells `cart.js:4` from `example.com:443`. */
const OTHER_FILE = /\.(?:sh|sql|md|json|ya?ml|toml|html|s?css)$|^(?:Make|Docker|Gem|Rake)file$/;
/** A whole code span such as `docs/My Notes.md:1`. */
const SPACED_PATH = /^[\w.-]+\/[^:,`]{1,200}\.\w+:\d+$/;
/** As in `example.com/`. */
const HOST = /^[\w-]+(?:\.[\w-]+)+\//;
/** The bracket in `(src/a.js:4)`, but not in `(shop)/page.js:4`, where it is part of the path. */
const OPENING_BRACKETS = /^[([]+(?![^/]*[)\]][/.])/;

/** Each `path:line` in the prose of a Markdown text. Fenced code is quoted output, not a citation. */
export function citationsIn(markdown: string): Citation[] {
  const words = proseLines(normaliseText(markdown))
    .flatMap((line) => line.split('`'))
    .flatMap((part) => (SPACED_PATH.test(part) ? part : part.split(/[\s"'<>|,;*]+|\]\(/)));
  return words.flatMap((word) => {
    if (word.length > 500 || word.includes('://')) return [];
    const [, path = '', first, last] = CITATION.exec(word.replace(OPENING_BRACKETS, '')) ?? [];
    if (!namesFile(path)) return [];
    const lines = last ? `${first}-${last}` : first;
    return { path, line: Number(last ?? first), typed: `${path}:${lines}` };
  });
}

function namesFile(path: string): boolean {
  if (!path.includes('/')) return isSourceFile(path) || OTHER_FILE.test(path);
  return /\.\w+$|file$/.test(path) && !HOST.test(path);
}
