import { normaliseText } from './read-text.ts';
import { isYamlMap, parseYaml, type YamlMap } from './yaml.ts';

export interface Document {
  fields: YamlMap;
  body: string;
  /** Why `fields` is empty, if there is front matter that could not be read. */
  problem?: string;
}

export interface FrontMatter {
  /** The lines between the opening and the closing one. */
  yamlLines: string[];
  body: string;
}

const OPENING = /^---[ \t]*(?:ya?ml)?$/;
/** Blank, indented, a comment or a list item. */
const NO_KEY = /^(?:$|[ \t#]|-(?:\s|$))/;
const PLAIN_KEY = /^(?:"[^"]*"|'[^']*'|[^\s:#]+)[ \t]*:(?:\s|$)/;
/** As `last updated: May`, but also as the sentence `Run status: in progress`. */
const SPACED_KEY = /^[^:]+:(?:\s|$)/;

/**
 * The front matter of a document that need not have any, where `---` may be a horizontal rule.
 * It must be closed, and hold only lines that are shaped like YAML.
 */
export function findFrontMatter(text: string): FrontMatter | undefined {
  const [first = '', ...rest] = normaliseText(text).split('\n');
  const closing = rest.findIndex((line) => line === '---' || line === '...');
  if (!OPENING.test(first) || closing < 0) return undefined;
  const found = splitAt(rest, closing);
  const keyLines = found.yamlLines.filter((line) => !NO_KEY.test(line));
  const spaced = keyLines.filter((line) => !PLAIN_KEY.test(line));
  // With no plain key beside them, words before a colon are prose.
  const isProse = spaced.length > 0 && spaced.length === keyLines.length;
  return !isProse && spaced.every((line) => SPACED_KEY.test(line)) ? found : undefined;
}

/**
 * Splits an agent's or a skill's file. There a `---` on line 1 is always meant as front matter,
 * so a broken one is a problem. `mend` may repair the YAML's text before it is parsed.
 */
export function splitFrontMatter(text: string, mend = (yaml: string): string => yaml): Document {
  const source = normaliseText(text);
  const [first = '', ...rest] = source.split('\n');
  if (!OPENING.test(first)) return { fields: {}, body: source };
  const closing = rest.indexOf('---');
  if (closing < 0) return { fields: {}, body: source, problem: 'no line of --- closes it' };
  return parseFrontMatter(splitAt(rest, closing), mend);
}

export function parseFrontMatter(
  { yamlLines, body }: FrontMatter,
  mend: (yaml: string) => string,
): Document {
  // A blank line stands in for the opening one, so that a problem gives the file's line number.
  const parsed = parseYaml(mend(['', ...yamlLines].join('\n')));
  if (parsed.kind !== 'parsed') return { fields: {}, body, problem: parsed.problem };
  return { fields: isYamlMap(parsed.value) ? parsed.value : {}, body };
}

function splitAt(lines: string[], closing: number): FrontMatter {
  return { yamlLines: lines.slice(0, closing), body: lines.slice(closing + 1).join('\n') };
}
