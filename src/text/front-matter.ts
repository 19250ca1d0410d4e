import matter from 'gray-matter';
import { normaliseText } from './read-text.ts';
import { isYamlMap, parseYaml, type YamlMap } from './yaml.ts';

export interface Document {
  fields: YamlMap;
  body: string;
  /** Why `fields` is empty, if there is front matter that could not be read. */
  problem?: string;
}

/** Splits a Markdown file. `mend` may repair the YAML's text before it is parsed. */
export function splitFrontMatter(text: string, mend = (yaml: string): string => yaml): Document {
  const source = normaliseText(text);
  // Left to itself, gray-matter evaluates `---js` front matter. It only splits here.
  const skip = (): object => ({});
  const language = /^---[ \t]*(\S+)/.exec(source)?.[1];
  if (language !== undefined && !/^ya?ml$/.test(language)) return { fields: {}, body: source };
  const split = matter(source, { engines: { yaml: skip, js: skip, javascript: skip } });

  const parsed = parseYaml(mend(split.matter ?? ''));
  if (parsed.kind !== 'parsed') return { fields: {}, body: split.content, problem: parsed.problem };
  return { fields: isYamlMap(parsed.value) ? parsed.value : {}, body: split.content };
}
