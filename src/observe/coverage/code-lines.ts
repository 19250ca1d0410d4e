// The lines of a source file that can run, as far as its text tells.
import { syntaxOf, ecosystemOf } from '../../ecosystems/index.ts';
import { skeletonOf } from '../../text/tokens.ts';

/** Brackets, quotes, and the words that only open or close a block. */
const NO_CODE = /^(?:[\s()[\]{}<>;,:'"`/]|\b(?:else|try|finally|do|end)\b)*$/;
const QUOTED = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/g;
/** A line that ends in a comma, an operator or an open literal, as `total +` or `return {`. */
const ENDS_UNFINISHED = /(?:[,([=+&|?]|(?:[(=,:[]|\breturn) *\{)$/;
/** A line that starts with an operator, as `.filter(…)` or `&& b`. */
const STARTS_MIDWAY = /^\s*[.?:+&|]/;
/** In lines. A longer statement is a table of data. */
const LONGEST_STATEMENT = 50;
const C_LIKE = /\.(?:[ch](?:c|pp|xx)?|php|scala|vue|svelte|dart)$/;

/** A file's lines without their comments. */
export function linesOf(path: string, text: string): string[] {
  const syntax = syntaxOf(path) ?? (C_LIKE.test(path) ? 'slashes' : 'hashes');
  return skeletonOf(text.replace(/^\ufeff?(?:#!.*)?/, ''), syntax);
}

export function holdsCode(line = ''): boolean {
  return !line.startsWith('//') && !NO_CODE.test(line);
}

/** The numbers of the lines that only declare something, such as a type or an import. */
export function declaringLines(path: string, lines: string[]): Set<number> {
  const start = ecosystemOf(path)?.coverage?.declaration;
  const found = new Set<number>();
  let depth = 0;
  let isInside = false;
  for (const [at, line] of lines.entries()) {
    if (!line) continue;
    const goesOn: boolean = depth > 0 || continues(lines, at) || /^\s*[{>]/.test(line);
    isInside = (isInside && goesOn) || start?.test(line.trimStart()) === true;
    if (!isInside) continue;
    found.add(at + 1);
    const bare = line.replace(QUOTED, '');
    depth = Math.max(0, depth + bare.split(/[([{]/).length - bare.split(/[)\]}]/).length);
  }
  return found;
}

/** Most tools list only the first line of a statement. Finds that line for any line of the statement. */
export function listedLineFor(
  line: number,
  lines: string[],
  isListed: (line: number) => boolean,
): number | undefined {
  let at = line;
  while (!isListed(at) && at > Math.max(1, line - LONGEST_STATEMENT) && continues(lines, at - 1)) {
    at--;
  }
  return isListed(at) ? at : undefined;
}

function continues(lines: string[], index: number): boolean {
  let above = index - 1;
  while (lines[above] === '') above--;
  return (
    ENDS_UNFINISHED.test(lines[above]?.slice(-20) ?? '') || STARTS_MIDWAY.test(lines[index] ?? '')
  );
}
