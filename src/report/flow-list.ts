const QUOTED = /"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'/sy;
const OPENERS = '[{(';
const CLOSERS = ']})';

/** The quoted scalar that starts at an offset, if it is closed. */
export function quotedAt(text: string, offset: number): string | undefined {
  QUOTED.lastIndex = offset;
  return QUOTED.exec(text)?.[0];
}

/**
 * Splits `[a, app/[id]/page.tsx]` at the commas that a reader would split it at. Gives nothing
 * if the text is not one whole list.
 */
export function splitFlowList(text: string): string[] | undefined {
  const items: string[] = [];
  let item = '';
  let depth = 0;
  for (let at = 1; at < text.length; at++) {
    const character = text[at]!;
    if (item === '' && /\s/.test(character)) continue;

    if (item === '' && `"'`.includes(character)) {
      item = quotedAt(text, at) ?? '';
      if (!item) return undefined;
      at += item.length - 1;
    } else if (character === '#' && /^\s#\s$/.test(text.slice(at - 1, at + 2))) {
      const lineEnd = text.indexOf('\n', at);
      if (lineEnd < 0) return undefined;
      at = lineEnd;
    } else if (depth === 0 && (character === ',' || character === ']')) {
      if (item) items.push(item.trimEnd());
      item = '';
      if (character === ']') return isOnlyComment(text.slice(at + 1)) ? items : undefined;
    } else {
      if (OPENERS.includes(character)) depth++;
      if (CLOSERS.includes(character) && depth > 0) depth--;
      item += character;
    }
  }
  return undefined;
}

export function isOnlyComment(text: string): boolean {
  return text.split('\n').every((line) => /^(?:#|$)/.test(line.trim()));
}
