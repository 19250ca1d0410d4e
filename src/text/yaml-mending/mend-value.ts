// Quotes one value, if YAML would not read it as it was typed.
import { isOnlyComment, quotedAt, splitFlow } from './flow.ts';

/** Where a comment starts. In prose nothing is one. In a name, `#note` is and `#2` is not. */
export type TextKind = 'prose' | 'name';

const PROSE = new Set([
  ...['what', 'why', 'evidence', 'topic_as_received', 'scope_as_received'],
  ...['open_questions', 'risks', 'sources'],
]);
/** A value that YAML would not read as typed, if it stood unquoted. */
const HAZARD = /^[-?:](?:\s|$)|^[,[\]{}#&*!|>'"%@`]|:(?:\s|$)|\s#/;
const HAZARD_IN_FLOW = /[[\]{},\n]/;
const BAD_ESCAPE = /\\(?![0abtnvfre "/\\N_LP\t\n]|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00[\da-fA-F]{6})/;
const FLOW_PAIR = /^((["']?)([\w.-]+)\2:)(?:\s+|$|(?<=["']:))/;
const DEEPEST_FLOW = 4;

export function textKindOf(key: string): TextKind {
  return PROSE.has(key) ? 'prose' : 'name';
}

/** A list, a map or a scalar. What only starts like a list, as `[WIP] title`, is a scalar. */
export function mendValue(value: string, kind: TextKind, depth = 0): string {
  if (depth > DEEPEST_FLOW) return value;
  const items = /^[[{]/.test(value) ? splitFlow(value) : undefined;
  if (!items) {
    const isUnclosed = /^[[{]/.test(value) && !/[\]}]\s*[^\s\]},]/.test(value.split('\n', 1)[0]!);
    return isUnclosed ? value : mendScalar(value, kind, depth > 0);
  }
  if (value.startsWith('{')) return mendMap(items, depth) ?? value;
  const mended = items.map((item) =>
    item.startsWith('{') && FLOW_PAIR.test(item.slice(1).trimStart())
      ? mendValue(item, kind, depth + 1)
      : mendScalar(item, kind, true),
  );
  return `[${mended.join(', ')}]`;
}

function mendMap(items: string[], depth: number): string | undefined {
  const pairs: { lead: string; key: string; value: string }[] = [];
  for (const item of items) {
    const [whole, lead = '', , key = ''] = FLOW_PAIR.exec(item) ?? [];
    const last = pairs.at(-1);
    if (whole) pairs.push({ lead, key, value: item.slice(whole.length) });
    // A comma with no key after it is part of the text before it.
    else if (last && textKindOf(last.key) === 'prose') last.value += `, ${item}`;
    else return undefined;
  }
  const mended = pairs.map(
    ({ lead, key, value }) => `${lead} ${mendValue(value, textKindOf(key), depth + 1)}`,
  );
  return `{${mended.join(', ')}}`;
}

export function mendScalar(value: string, kind: TextKind, inFlow = false): string {
  const quoted = quotedAt(value, 0);
  if (quoted && isOnlyComment(value.slice(quoted.length))) {
    const isSound = quoted.startsWith("'") || !BAD_ESCAPE.test(quoted.replaceAll('\\\\', ''));
    return isSound ? value : JSON.stringify(fold(quoted.slice(1, -1)));
  }
  const text = fold(kind === 'name' ? value.replace(/\s#(?!\d).*$/gm, '') : value);
  return HAZARD.test(text) || (inFlow && HAZARD_IN_FLOW.test(value)) ? JSON.stringify(text) : value;
}

function fold(text: string): string {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
    .join(' ');
}
