import { Lexer, LineCounter, isAlias, isMap, isScalar, isSeq, parseDocument } from 'yaml';
import { LIMITS } from '../contract/limits.ts';
import { clip } from './safe-text.ts';

/** Every scalar stays text: `0012e45` is a sha and `1.10` a branch, never a number. */
export type YamlValue = string | YamlValue[] | YamlMap;
export interface YamlMap {
  [key: string]: YamlValue;
}

export type YamlResult =
  | { kind: 'parsed'; value: YamlValue }
  | { kind: 'invalid'; problem: string }
  | { kind: 'over-limit'; problem: string };

export function isYamlMap(value: YamlValue | undefined): value is YamlMap {
  return typeof value === 'object' && !Array.isArray(value);
}

const TOO_DEEP: YamlResult = {
  kind: 'invalid',
  problem: `it nests deeper than ${LIMITS.yamlDepth} levels`,
};

class YamlFault extends Error {
  readonly offset: number;
  constructor(message: string, offset = 0) {
    super(message);
    this.offset = offset;
  }
}

/** Text that was pasted from a page has no-break spaces, which YAML does not take for spacing. */
export function withPlainSpacing(source: string): string {
  return source.replace(/^[ \u00a0]+|[:-]\u00a0/gm, (spacing) => spacing.replaceAll('\u00a0', ' '));
}

/** Parses one document in bounded time and memory. */
export function parseYaml(source: string): YamlResult {
  const excess = excessIn(source);
  if (excess) return excess;

  const lineCounter = new LineCounter();
  // The library's own duplicate check is quadratic, so toValue does it.
  const options = { schema: 'failsafe', prettyErrors: false, uniqueKeys: false, lineCounter };
  // A broken document can have an error for each token, and their stack traces take seconds.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    const document = parseDocument(source, options);
    const [error] = document.errors;
    if (error) throw new YamlFault(error.message, error.pos[0]);
    return { kind: 'parsed', value: toValue(document.contents) };
  } catch (error) {
    // The lexer and the parser disagree on the depth of some broken documents.
    if (error instanceof RangeError) return TOO_DEEP;
    if (!(error instanceof YamlFault)) throw error;
    const { line } = lineCounter.linePos(error.offset);
    return { kind: 'invalid', problem: `line ${line}: ${clip(error.message)}` };
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** The parser recurses, and deep nesting kills the process, so the lexer looks first. */
function excessIn(source: string): YamlResult | undefined {
  // Most documents plainly cannot reach either limit, and are spared the pass.
  const isShallow = (text: string, marks: RegExp): boolean =>
    (text.match(marks)?.length ?? 0) < LIMITS.yamlDepth / 2;
  const isPlain =
    source.length < LIMITS.yamlTokens / 4 &&
    isShallow(source, /[[{]/g) &&
    source.split('\n').every((line) => isShallow(line, /[-?:](?!\w)/g));
  if (isPlain) return undefined;

  let tokens = 0;
  let brackets = 0;
  let markers = 0;
  for (const token of new Lexer().lex(source)) {
    if (token === '[' || token === '{') brackets++;
    else if (token === ']' || token === '}') brackets = Math.max(0, brackets - 1);
    else if (token === '\n') markers = 0;
    else if (brackets === 0 && (token === '-' || token === '?' || token === ':')) markers++;
    if (brackets + markers > LIMITS.yamlDepth) return TOO_DEEP;
    tokens++;
    if (tokens > LIMITS.yamlTokens) {
      return {
        kind: 'over-limit',
        problem: `it is over the limit of ${LIMITS.yamlTokens} YAML tokens`,
      };
    }
  }
  return undefined;
}

function toValue(node: unknown): YamlValue {
  if (isAlias(node)) {
    throw new YamlFault('a value that starts with * needs quotes', node.range?.[0]);
  }
  if (isScalar(node)) {
    if (node.tag ?? node.anchor) {
      throw new YamlFault('a value that starts with ! or & needs quotes', node.range?.[0]);
    }
    return typeof node.value === 'string' ? node.value : '';
  }
  if (isSeq(node)) return node.items.map(toValue);
  if (!isMap(node)) return '';

  const entries = new Map<string, YamlValue>();
  for (const { key, value } of node.items) {
    if (!isScalar(key)) throw new YamlFault('a key must be plain text', node.range?.[0]);
    const name = String(key.value);
    if (entries.has(name)) throw new YamlFault(`the key ${name} appears twice`, key.range?.[0]);
    entries.set(name, toValue(value));
  }
  return Object.fromEntries(entries);
}
