// Source code as a formatter cannot change it: without layout, comments or a style of quoting.

export type Syntax = 'javascript' | 'python' | 'rust' | 'slashes' | 'hashes';

const QUOTED = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;
const BACKTICKED = String.raw`\x60(?:\\[^]|[^\x60\\])*\x60`;
const TRIPLE = String.raw`"""[^]*?"""|'''[^]*?'''`;
const REGEX = String.raw`(?<=[(,=:!&|?[] ?)/(?![*/])(?:\\.|\[[^\]\n]*\]|[^/\\[\n])+/`;
const RUST = String.raw`r(#+)"[^]*?"\1|"(?:\\[^]|[^"\\])*"|'(?:\\.[^'\n]*|[^'\\])'`;
const SLASHES = String.raw`//.*|/\*[^]*?\*/`;

/** Each syntax's comments and strings, inside which nothing is code. */
const LITERALS: Record<Syntax, string> = {
  javascript: [SLASHES, QUOTED, BACKTICKED, REGEX].join('|'),
  slashes: [SLASHES, TRIPLE, QUOTED, String.raw`\x60[^\x60]*\x60`].join('|'),
  rust: [SLASHES, RUST].join('|'),
  python: ['#.*', TRIPLE, QUOTED].join('|'),
  hashes: ['#.*', '(?<=^|\\n)=begin[^]*?\\n=end', QUOTED].join('|'),
};

const COMMENT = /^(?:\/[/*]|#|=begin)/;

/** Comments that a tool acts on. */
const DIRECTIVE = /@ts-|go:(?:build|embed)|\+build|@(?:jest|vitest)-environment|@jsx/;

/** After one of these, a bracket opens a value and no call. */
const KEYWORD = /^(?:assert|return|await|yield|in|not|and|or|if|else|with)$/;

export function isText(token: string): boolean {
  return token.startsWith('"');
}

export function wordsIn(text: string): string[] {
  return text.match(/[\p{L}\p{N}_$]+/gu) ?? [];
}

interface OpenBracket {
  /** It holds arguments or a list. The other kind is an index, or parentheses around a value. */
  isList: boolean;
  commas: number;
}

/** A string becomes its content after a `"`. */
export function tokensOf(source: string, syntax: Syntax): string[] {
  const pattern = new RegExp(`${LITERALS[syntax]}|[\\w$\\x80-\\uffff]+|\\n[ \\t]*|\\S`, 'g');
  const tokens: string[] = [];
  const open: OpenBracket[] = [];
  const margins = [/^[ \t]*/.exec(source)![0].length];
  let margin: number | undefined;
  let isOutput = false;

  for (const [token] of source.matchAll(pattern)) {
    const isComment = COMMENT.test(token) && (token[0] !== '#' || /python|hashes/.test(syntax));
    if (token.startsWith('\n')) {
      margin = syntax === 'python' && !open.length ? token.length - 1 : undefined;
      // In JavaScript and Go, a line break after `return` ends the statement.
      if (tokens.at(-1) === 'return') tokens.push('↵');
      continue;
    }
    // The comments after `// Output:` are what a Go example must print.
    isOutput = isComment && (isOutput || /^\/[/*]\s*(?:unordered )?output:/i.test(token));
    if (isComment && !isOutput && !DIRECTIVE.test(token)) continue;
    if (margin !== undefined) tokens.push(...indentation(margins, margin));
    margin = undefined;

    const last = tokens.at(-1) ?? '';
    if (/^[([{]$/.test(token)) open.push({ isList: opensList(token, last), commas: 0 });
    else if (token === ',' && open.length) open.at(-1)!.commas++;
    else if (/^[)\]}]$/.test(token)) {
      const { isList = true, commas = 0 } = open.pop() ?? {};
      // A formatter adds a last comma, but the one in `(1,)` makes a tuple.
      if (last === ',' && (isList || commas > 1)) tokens.pop();
    }
    if (token === '>' && last === '=') tokens[tokens.length - 1] = '=>';
    else if (token === ';' && last === 'return') tokens.push('↵');
    else if (token !== ';' && token !== '\\') tokens.push(plainToken(token));
  }
  return tokens;
}

/** True for `f(`, `= [` and any `{`. False for `= (` and `a[`. */
function opensList(bracket: string, tokenBefore: string): boolean {
  const followsValue = /[\w$)\]]$/.test(tokenBefore) && !KEYWORD.test(tokenBefore);
  if (bracket === '(') return followsValue;
  return bracket === '{' || !followsValue;
}

/** In Python, how far a line is indented is part of the code, though not by how many spaces. */
function indentation(margins: number[], margin: number): string[] {
  if (margin > margins.at(-1)!) {
    margins.push(margin);
    return ['⇥'];
  }
  const closed = margins.splice(Math.max(1, margins.findLastIndex((each) => each <= margin) + 1));
  return closed.map(() => '⇤');
}

function plainToken(token: string): string {
  const content = /^("""|'''|["'`])([^]*)\1$/.exec(token)?.[2];
  // Between backticks, `${a}` is code, and Go's `\n` is no line break.
  if (token.startsWith('`') && /\$\{|\\/.test(token)) return `"${token}`;
  if (content !== undefined) return `"${content.replace(/\\(["'`])/g, '$1')}`;
  return /^\d/.test(token) ? token.toLowerCase() : token;
}

/** The same lines, without comments, and with a string of several lines cut down to its quotes. */
export function skeletonOf(source: string, syntax: Syntax): string[] {
  const masked = source.replace(new RegExp(LITERALS[syntax], 'g'), (literal) => {
    const breaks = literal.replace(/[^\n]+/g, '');
    if (COMMENT.test(literal)) return literal.startsWith('//go:build') ? literal : breaks;
    return breaks ? `${literal[0]}${breaks}\t${' '.repeat(80)}${literal.at(-1)}` : literal;
  });
  return masked.split('\n').map((line) => line.trimEnd());
}
