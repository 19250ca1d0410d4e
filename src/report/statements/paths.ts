// The words of a sentence that name a file or a folder.
import { isDocument, isSourceFile } from '../../ecosystems/index.ts';
import { evenSlashes } from '../../system/path-spelling.ts';

export interface NamedPath {
  path: string;
  line?: number;
  /** Where it is in the sentence, with its backticks and its line. */
  start: number;
  end: number;
}

const DATA_ENDING =
  /\.(?:jsonl?|ya?ml|toml|txt|csv|sql|sh|s?css|html|xml|svg|lock|ini|cfg|conf|mod|proto|graphql|tf)$/;
const WITHOUT_ENDING = /(?:^|\/)(?:Makefile|Dockerfile|\.(?:env|gitignore|gitattributes))$/;
/**
 * A word such as `src/cart.js:12` or `C:/shop/cart.js`, unless it is part of a URL, a glob or a
 * call. The groups are the opening backtick if there is one, the path, and the first line.
 */
const WORD =
  /(?<![\w/.:@~$%*{}<>\\…=#-])(`?)((?:(?:~|\.{1,2}|[A-Za-z]:)?\/)?(?:[\w.@+[\]-]+\/)*[\w.@+[\]-]*[\w/])(?:(?::|#L)(\d+)(?:[-–:,] ?L?\d+)*)?\1(?![\w/(*{<\\`]|\.\w|:\/\/)/g;

export function pathsIn(text: string, platform = process.platform): NamedPath[] {
  const code = [...text.matchAll(/`[^`]*`/g)].map(
    ({ index, 0: span }) => [index, index + span.length] as const,
  );
  // Markdown's escape in `my\_file.js` is no separator. A `*` in its place rules the word out.
  const slashed = evenSlashes(text.replace(/\\(?=[_*[\]])/g, '*'), platform);
  return [...slashed.matchAll(WORD)].flatMap(
    ({ 0: whole, 1: tick, 2: word = '', 3: line, index: start }) => {
      // A path inside longer code is an argument or an example.
      if (!tick && code.some(([from, to]) => start > from && start < to)) return [];
      if (platform !== 'win32' && word.includes(':')) return [];
      const folderWord = /^ (?:folder|directory)\b/.exec(text.slice(start + whole.length))?.[0];
      const isFolder = folderWord !== undefined && (tick !== '' || word.includes('/'));
      const path = isFolder ? word.replace(/\/?$/, '/') : word;
      const end = start + whole.length + (isFolder ? folderWord.length : 0);
      return isPath(path, tick !== '')
        ? { path, line: line ? Number(line) : undefined, start, end }
        : [];
    },
  );
}

function isPath(word: string, isInCode: boolean): boolean {
  // As in `src/.../cart.js`, and the names of products such as Node.js.
  if (word.includes('...') || (!isInCode && /^[A-Z]\w*\.js$/.test(word))) return false;
  if (word.endsWith('/')) return /\w/.test(word);
  if (WITHOUT_ENDING.test(word)) return true;
  // `.test.js` and `_test.go` are endings, and name no file.
  const hasStem = /[\w\]]\.\w+$/.test(word) && !/^[._]\w+\.\w+$/.test(word);
  return hasStem && (isSourceFile(word) || isDocument(word) || DATA_ENDING.test(word));
}
