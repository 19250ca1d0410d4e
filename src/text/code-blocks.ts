export interface CodeBlock {
  /** The first word after the opening fence, in lower case. */
  language: string;
  content: string;
  /** Line numbers from zero: the opening fence, and the line after the closing one. */
  start: number;
  end: number;
  closed: boolean;
}

const OPENING = /^( *)(`{3,}(?=[^`]*$)|~{3,})\s*(\S*)/;

/**
 * Finds fenced blocks by a line scan. A Markdown parser would accept an unclosed fence in
 * silence, and can be made to take seconds.
 */
export function findCodeBlocks(lines: readonly string[]): CodeBlock[] {
  const blocks: CodeBlock[] = [];
  for (let start = 0; start < lines.length; start++) {
    const opening = OPENING.exec(lines[start]!);
    if (!opening) continue;
    const [, indent = '', fence = '', language = ''] = opening;
    // A fence that is indented further belongs to a block scalar inside the YAML.
    const closing = new RegExp(`^ {0,${indent.length + 3}}${fence[0]}{${fence.length},}\\s*$`);
    const margin = new RegExp(`^ {0,${indent.length}}`);

    let last = start + 1;
    while (last < lines.length && !closing.test(lines[last]!)) last++;
    const content = lines.slice(start + 1, last).map((line) => line.replace(margin, ''));
    blocks.push({
      language: language.toLowerCase(),
      content: content.join('\n'),
      start,
      end: last + 1,
      closed: last < lines.length,
    });
    start = last;
  }
  return blocks;
}
