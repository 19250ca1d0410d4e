// Markdown's blocks: paragraphs, lists, quotes and code. A paragraph's text stays as it was typed.
import type { RootContent } from 'mdast';
import remarkParse from 'remark-parse';
import { unified } from 'unified';

/** Inline Markdown has no bearing on structure, and is where the parser can be made slow. */
const INLINE = [
  ...['attention', 'autolink', 'characterEscape', 'characterReference', 'codeText', 'definition'],
  ...['hardBreakEscape', 'htmlText', 'labelEnd', 'labelStartImage', 'labelStartLink'],
  // A bullet may well start with `<Button>`.
  'htmlFlow',
];
/** Five list or quote marks in a row, as in `- - > - - text`, or an indent of 40. */
const DEEP_NESTING = /^(?:[ \t]*(?:[-+*>]|\d{1,9}[.)])(?=[ \t>])){5}|^[ \t]{40}/;

const parser = unified()
  .data('micromarkExtensions', [{ disable: { null: INLINE } }])
  .use(remarkParse);

/** The parser's time grows with the square of the depth, so it must not be given such a line. */
export function isNestedTooDeep(line: string): boolean {
  return DEEP_NESTING.test(line);
}

export function parseBlocks(lines: readonly string[]): RootContent[] {
  return parser.parse(lines.map((line) => line.replace(/^( *)• /, '$1- ')).join('\n')).children;
}
