// How conflict markers and "rest unchanged" comments look, and where they are only examples.
import { ecosystemOf } from '../../ecosystems/index.ts';
import { findCodeBlocks } from '../../text/code-blocks.ts';

const PROSE_FILE = /\.(?:md|mdx|markdown|txt|rst|adoc)$/i;
const SAMPLE_FILE =
  /(?:^|\/)(?:_*fixtures?_*|testdata|test[-_]data|__snapshots__|snapshots)\/|\.(?:diff|patch|snap|rej|orig)$/i;
/** The delimiters of a text of several lines, in files that belong to no ecosystem. */
const LONG_STRINGS: [RegExp, RegExp][] = [
  [/\.(?:exs?|toml)$/, /"""|'''/g],
  [/\.adoc$/, /^(?:-{4}|\.{4})$/g],
];

const OLD = 'rest|remain(?:ing|der)|existing|previous|original|other|same|everything else|all else';
const KEPT = 'unchanged|unmodified|the same|same as|as before|as is|omitted|truncated|elided';
const PART = String.raw`code|file|content|implementation|functions?|methods?|class|tests?|lines|imports|logic|config\w*|module|sections?`;
const ELLIPSIS = String.raw`\.\.\.|…`;
/** "other methods unchanged" */
const SAYS_KEPT = new RegExp(String.raw`\b(?:${OLD}|${PART})\b.*\b(?:${KEPT})\b`, 'i');
/** "existing code" or "omitted", which count only beside an ellipsis. */
const NAMES_THE_REST = new RegExp(String.raw`\b(?:${OLD})\b.*\b(?:${PART})\b|\b(?:${KEPT})\b`, 'i');
/** "rest of the file goes here", with nothing else on the line. */
const ONLY_THE_REST = new RegExp(
  String.raw`^\W*(?:keep )?(?:the )?(?:rest of|existing|remaining) (?:\w+ ){0,2}(?:${PART})(?: goes)?(?: here)?\W*$`,
  'i',
);
const HAS_ELLIPSIS = new RegExp(String.raw`^\W*(?:${ELLIPSIS})|(?:${ELLIPSIS})\W*$`);
/** The line starts as a comment does, or with a bracket or an ellipsis. */
const IS_ASIDE = new RegExp(String.raw`^\s*(?:\/\/|\{?\/\*|#|--|<!--|;|%|[*_]*[[(]|${ELLIPSIS})`);
/** A quick search of a whole file, which spares most files the test of each line. */
const ANY_SIGN = new RegExp(String.raw`${KEPT}|rest of|existing|remaining|${ELLIPSIS}`, 'i');
/** A comment of only an ellipsis: `// ...` */
const BARE_ELLIPSIS = /^\s*(?:\/\/|#|\/\*) *(?:\.{3}|…)(?: *\*\/)?\s*$/;
/** A longer comment explains something, and is no placeholder. */
const MOST_WORDS = 12;

/** A fixture, a snapshot or a patch, whose content is data and not the project's own code. */
export function isSample(path: string): boolean {
  return SAMPLE_FILE.test(path);
}

export function isConflictMarker(line: string): boolean {
  return /^(?:<{7}|>{7}) /.test(line);
}

export function mayHoldElision(text: string): boolean {
  return ANY_SIGN.test(text) && text.split('\n').some(isElision);
}

/** A short aside that stands for text which is not there, as `// ... existing code ...`. */
export function isElision(line: string): boolean {
  if (line.length > 200 || !IS_ASIDE.test(line)) return false;
  if (line.trim().split(/\s+/).length > MOST_WORDS) return false;
  if (BARE_ELLIPSIS.test(line)) return true;
  return HAS_ELLIPSIS.test(line)
    ? NAMES_THE_REST.test(line)
    : SAYS_KEPT.test(line) || ONLY_THE_REST.test(line);
}

/** A file's lines, less those in a fenced block or a long string. A fixture is all sample. */
export function linesOutsideSamples(path: string, text: string): string[] {
  if (SAMPLE_FILE.test(path)) return [];
  const lines = text.split('\n').map((line) => line.trimEnd());
  const blocks = PROSE_FILE.test(path) ? findCodeBlocks(lines) : [];
  for (const { start, end, closed } of blocks) if (closed) lines.fill('', start, end);

  const delimiter =
    ecosystemOf(path)?.longString ?? LONG_STRINGS.find(([files]) => files.test(path))?.[1];
  let isInside = false;
  const outside = lines.filter((line) => {
    const wasInside = isInside;
    if (delimiter && (line.match(delimiter)?.length ?? 0) % 2) isInside = !isInside;
    return !wasInside;
  });
  // If a string never ends, its delimiter was something else, such as a backtick in a regular expression.
  return isInside ? lines : outside;
}
