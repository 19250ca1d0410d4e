// An agent's own sentences, without its code, its block quotes and its empty check boxes.
import type { Heading, Paragraph, RootContent } from 'mdast';
import { isNestedTooDeep, parseBlocks } from '../markdown.ts';

export interface Sentence {
  /** Without emphasis and links. Backticks stay, and a table's row keeps its bars. */
  text: string;
  /** What it stands under, the nearest last: headings, a list's introduction, a table's header. */
  leads: string[];
}

/** A longer ending is read up to here. */
const MOST_LINES = 1000;
const MOST_CHARACTERS = 50_000;
/** The patterns are slow on a longer one, so it is passed over. */
const LONGEST_LINE = 2000;

export function sentencesIn(text: string): Sentence[] {
  const lines = text
    .slice(0, MOST_CHARACTERS)
    .split(/\r?\n/, MOST_LINES)
    .map((line) => {
      return isNestedTooDeep(line) || line.length > LONGEST_LINE ? '' : line;
    });
  return [...readBlocks(parseBlocks(lines), [])];
}

function* readBlocks(blocks: RootContent[], outer: string[]): Iterable<Sentence> {
  /** By their depth. A paragraph that is only a bold line counts as the deepest. */
  const headings: string[] = [];
  let introduction: string[] = [];
  for (const block of blocks) {
    const typed = block.type === 'heading' || block.type === 'paragraph' ? textOf(block) : '';
    const depth = block.type === 'heading' ? block.depth : /^\*\*[^*\n]+\*\*:?$/.test(typed) && 7;
    if (depth) headings.length = depth - 1;
    const leads = [...outer, ...headings.filter(Boolean), ...(depth ? [] : introduction)];

    if (block.type === 'list') {
      for (const item of block.children) yield* readItem(item.children, leads);
    }
    const sentences = readLines(typed.split('\n'), leads);
    yield* sentences;
    const last = sentences.at(-1)?.text ?? '';
    if (depth) headings[depth - 1] = plain(typed);
    introduction = !depth && last.endsWith(':') ? [last] : [];
  }
}

function* readItem(blocks: RootContent[], leads: string[]): Iterable<Sentence> {
  const [first, ...rest] = blocks;
  if (first?.type !== 'paragraph') {
    yield* readBlocks(blocks, leads);
  } else if (!textOf(first).startsWith('[ ]')) {
    const lines = textOf(first)
      .replace(/^\[x\] /i, '')
      .split('\n');
    yield* readLines(lines, leads);
    yield* readBlocks(rest, [...leads, plain(lines[0]!)]);
  }
}

function readLines(typed: string[], leads: string[]): Sentence[] {
  const lines = unwrapped(typed)
    .filter((line) => line.length <= LONGEST_LINE)
    .map(plain)
    .filter(Boolean);
  const header = lines.find((line) => line.startsWith('|'));
  return lines.flatMap((line, at) => {
    const introduction = lines.slice(0, at).findLast((each) => each.endsWith(':')) ?? [];
    const above = [leads, introduction].flat();
    if (!line.startsWith('|')) return split(line).map((text) => ({ text, leads: above }));
    return line === header ? [] : { text: line, leads: [...above, header!] };
  });
}

/** A sentence that was wrapped by hand is one line, or its "if" would be lost. */
function unwrapped(lines: string[]): string[] {
  return lines
    .join('\n')
    .replace(/(?<=[a-z,])\n(?=[a-z`])/g, ' ')
    .split('\n');
}

/** A full stop inside backticks or quotation marks ends nothing. */
function split(line: string): string[] {
  const parts = line.match(
    /(?:`[^`]*`|"[^"]*"|“[^”]*”|\b(?:e\.g|i\.e|vs|etc)\.|[^.!?]|[.!?](?!\s|$))+[.!?]*/g,
  );
  return parts?.map((part) => part.trim()).filter(Boolean) ?? [];
}

function textOf({ children }: Paragraph | Heading): string {
  return children.map((child) => ('value' in child ? child.value : '\n')).join('');
}

function plain(line: string): string {
  return (
    line
      .replace(/~~.*?~~/g, '')
      // Codex links a file's name to its whole path and line.
      .replace(/\[([^[\]]*)\]\(<?([^()\s>]*)>?\)/g, (_, text: string, target: string) =>
        /^\/|^[^:]+(?::|#L)\d+$/.test(target) && /\.\w/.test(text) ? `\`${target}\`` : text,
      )
      .replace(/(`[^`]*`)|\*\*|(?<![\w/.])\*(?=\w)|(?<=[\w.:])\*(?![\w./])/g, '$1')
      .replaceAll('’', "'")
      .trim()
  );
}
