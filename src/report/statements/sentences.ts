// An agent's own sentences, without its code, its block quotes and its empty check boxes.
import type { Heading, Paragraph, RootContent } from 'mdast';
import { isNestedTooDeep, parseBlocks } from '../markdown.ts';

export interface Sentence {
  /** Without emphasis and links. Backticks stay, and a table's row keeps its bars. */
  text: string;
  /** The lines that it stands under, the nearest last: headings, a list's introduction, a table's header. */
  leads: string[];
}

/** Of a longer text, only this much is read. */
const MOST_LINES = 1000;
const MOST_CHARACTERS = 50_000;
/** The patterns are slow on a longer line, so it is passed over. */
const LONGEST_LINE = 2000;
/** A paragraph that is one bold line counts as a heading, below Markdown's six levels. */
const BOLD_LINE = /^\*\*[^*\n]+\*\*:?$/;
const BOLD_DEPTH = 7;

export function sentencesIn(text: string): Sentence[] {
  const lines = text
    .slice(0, MOST_CHARACTERS)
    .split(/\r?\n/, MOST_LINES)
    .map((line) => (isNestedTooDeep(line) || line.length > LONGEST_LINE ? '' : line));
  return [...readBlocks(parseBlocks(lines), [])];
}

function* readBlocks(blocks: RootContent[], outer: string[]): Iterable<Sentence> {
  /** The headings above the current block, by their depth. */
  const headings: string[] = [];
  let introduction: string[] = [];
  for (const block of blocks) {
    const typed = block.type === 'heading' || block.type === 'paragraph' ? textOf(block) : '';
    const depth = headingDepth(block, typed);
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

/** 0 for a block that is no heading. */
function headingDepth(block: RootContent, typed: string): number {
  if (block.type === 'heading') return block.depth;
  return BOLD_LINE.test(typed) ? BOLD_DEPTH : 0;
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

/** Joins a sentence that was wrapped by hand. Otherwise its second line would lose an "if" in its first. */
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

/** Without struck-out text, links and emphasis, and with plain apostrophes. */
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
