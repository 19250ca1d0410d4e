// Recognises a saved brief, prompt or job request that holds a given item of `done`. Such a file quotes
// the item's text, so `contains` and `lacks` must not search it.
import { isDeepStrictEqual } from 'node:util';
import type { DoneItem } from '../contract/brief.ts';
import { findCodeBlocks } from '../text/code-blocks.ts';
import { normaliseText } from '../text/read-text.ts';
import { isYamlMap, parseYaml } from '../text/yaml.ts';

const DONE_KEY = /\bdone["']? *:/;
/** A larger file is data, which would only be slow to parse. */
const MOST_BYTES = 256 * 1024;

export function statesItem(content: Buffer, item: DoneItem): boolean {
  if (content.length > MOST_BYTES || !content.includes('done')) return false;
  const text = normaliseText(content.toString());
  const blocks = findCodeBlocks(text.split('\n')).map((block) => block.content);
  return [text, ...blocks]
    .filter((each) => DONE_KEY.test(each))
    .flatMap(itemsIn)
    .some((stated) => isDeepStrictEqual(stated, item));
}

function itemsIn(source: string): unknown[] {
  const parsed = parseYaml(source);
  if (parsed.kind !== 'parsed' || !isYamlMap(parsed.value)) return [];
  const terms = parsed.value.brief ?? parsed.value.constraints ?? parsed.value;
  return isYamlMap(terms) && Array.isArray(terms.done) ? terms.done : [];
}
