// Models type `what: see #42` and `[app/[id]/page.tsx]`. YAML rejects some of that and silently
// misreads the rest. This quotes the offending values, and leaves all other lines as they are.
import { isOnlyComment, quotedAt, splitFlowList } from './flow-list.ts';

/**
 * Where a comment starts. In prose nothing is one. In a path or name, `# note` is and `#2` is not.
 */
type Reading = 'prose' | 'name';

const PROSE_FIELDS = new Set(['what', 'evidence', 'topic_as_received', 'scope_as_received']);
const LISTS = new Map<string, Reading>([
  ['open_questions', 'prose'],
  ['risks', 'prose'],
  ['sources', 'prose'],
  ['files_created', 'name'],
  ['files_edited', 'name'],
  ['files_deleted', 'name'],
  ['not_mine', 'name'],
]);

const KEY_LINE = /^( *(?:- +)?)(["']?)([\w.-]+)\2:(?: +|\t|$)/;
const ITEM_LINE = /^( *)- +/;
const BLOCK_SCALAR = /^[|>][+-]?\d?[+-]?\s*(?:#.*)?$/;
/** What YAML would not read as typed, if it stood unquoted. */
const HAZARD = /^[-?:](?:\s|$)|^[,[\]{}#&*!|>'"%@`]|:(?:\s|$)|\s#/;
const BAD_ESCAPE = /\\(?![0abtnvfre "/\\N_LP\t\n]|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00[\da-fA-F]{6})/;

export function mendYaml(source: string): string {
  const lines = source.split('\n');
  let list: { reading: Reading; column: number } | undefined;

  for (let at = 0; at < lines.length; at++) {
    const line = lines[at]!;
    if (isOnlyComment(line)) continue;

    /** Mends the value after `lead`, with the lines that continue it, and moves past them. */
    const mendValue = (lead: string, column: number, mend: (value: string) => string): void => {
      const end = endOfValue(lines, at, column);
      const value = [line.slice(lead.length), ...lines.slice(at + 1, end)].join('\n').trim();
      const mended = BLOCK_SCALAR.test(line.slice(lead.length)) ? value : mend(value);
      // Blank lines keep the line numbers of later errors true.
      if (mended !== value) lines.fill('', at, end)[at] = `${lead.trimEnd()} ${mended}`;
      at = end - 1;
    };

    const item = ITEM_LINE.exec(line);
    if (list && item && item[1]!.length >= list.column) {
      const { reading } = list;
      mendValue(item[0], item[1]!.length, (value) => mendScalar(value, reading));
      continue;
    }
    list = undefined;
    const pair = KEY_LINE.exec(line);
    if (!pair) continue;

    const [lead, margin = '', , key = ''] = pair;
    const rest = line.slice(lead.length).trim();
    const reading = LISTS.get(key);
    const startsBelow = isOnlyComment(rest);
    if (PROSE_FIELDS.has(key) && !(startsBelow && ITEM_LINE.test(lines[at + 1] ?? ''))) {
      mendValue(lead, margin.length, (value) => mendScalar(value, 'prose'));
    } else if (reading && (!startsBelow || /^ +\[/.test(lines[at + 1] ?? ''))) {
      mendValue(lead, margin.length, (value) => mendList(value, reading));
    } else if (reading) {
      list = { reading, column: margin.length };
    } else if (!startsBelow && !/^[[{]/.test(rest) && !hasNestedKey(lines[at + 1], margin)) {
      mendValue(lead, margin.length, (value) => mendScalar(value, 'name'));
    }
  }
  return lines.join('\n');
}

/** A value goes on over deeper lines, and over a closing bracket at its key's own depth. */
function endOfValue(lines: readonly string[], start: number, column: number): number {
  let end = start + 1;
  for (let at = end; at < lines.length; at++) {
    const depth = lines[at]!.search(/[^ ]/);
    if (depth < 0) continue;
    if (depth <= column && lines[at]![depth] !== ']') break;
    end = at + 1;
  }
  return end;
}

/** A mis-indented key must surface as an error, not vanish into the value above it. */
function hasNestedKey(next: string | undefined, margin: string): boolean {
  return (KEY_LINE.exec(next ?? '')?.[1]?.length ?? 0) > margin.length;
}

function mendList(value: string, reading: Reading): string {
  if (!value.startsWith('[')) return mendScalar(value, reading);
  const items = splitFlowList(value);
  if (!items) return value;
  const mended = items.map((item) => mendScalar(item, reading, /[[\]{},\n]/));
  return `[${mended.join(', ')}]`;
}

function mendScalar(value: string, reading: Reading, alsoHazard?: RegExp): string {
  const quoted = quotedAt(value, 0);
  if (quoted && isOnlyComment(value.slice(quoted.length))) {
    const isSound = quoted.startsWith("'") || !BAD_ESCAPE.test(quoted.replaceAll('\\\\', ''));
    return isSound ? value : JSON.stringify(fold(quoted.slice(1, -1)));
  }
  const text = fold(reading === 'name' ? value.replace(/\s#(?:[ \t].*)?$/gm, '') : value);
  return HAZARD.test(text) || alsoHazard?.test(value) ? JSON.stringify(text) : value;
}

function fold(text: string): string {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
    .join(' ');
}
