import type { List, Nodes } from 'mdast';
import remarkParse from 'remark-parse';
import { unified } from 'unified';

export interface Bullets {
  count: number;
  /** The first line of whatever is not a bullet. */
  prose?: string;
}

/** Inline Markdown has no bearing on structure, and is where the parser can be made slow. */
const INLINE = [
  ...['attention', 'autolink', 'characterEscape', 'characterReference', 'codeText', 'definition'],
  ...['hardBreakEscape', 'htmlText', 'labelEnd', 'labelStartImage', 'labelStartLink'],
  // A bullet may well start with `<Button>`.
  'htmlFlow',
];
const MOST_LINES = 200;
const DEEP_NESTING = /^(?:[ \t]*(?:[-+*>]|\d{1,9}[.)])(?=[ \t>])){5}|^[ \t]{40}/;

const parser = unified()
  .data('micromarkExtensions', [{ disable: { null: INLINE } }])
  .use(remarkParse);

/** Reads what follows the block, where the contract allows a short list and nothing else. */
export function readBullets(lines: readonly string[]): Bullets {
  const tooDeep = lines.find((line) => DEEP_NESTING.test(line));
  if (tooDeep ?? lines.length > MOST_LINES) {
    return { count: 0, prose: tooDeep ?? lines.find((line) => line.trim()) };
  }

  const bullets: Bullets = { count: 0 };
  const noteProse = (node: Nodes): void => {
    bullets.prose ??= lines[(node.position?.start.line ?? 1) - 1];
  };
  const readList = (list: List): void => {
    for (const item of list.children) {
      bullets.count++;
      item.children.forEach((child, index) => {
        if (child.type === 'list') readList(child);
        else if (index > 0 || child.type === 'code') noteProse(child);
      });
    }
  };
  // Only the start of a line decides its role.
  const starts = lines.map((line) => line.slice(0, 80).replace(/^( *)• /, '$1- '));
  for (const node of parser.parse(starts.join('\n')).children) {
    if (node.type === 'list') readList(node);
    else noteProse(node);
  }
  return bullets;
}
