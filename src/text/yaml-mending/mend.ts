// Models type `what: see #42` and `[app/[id]/page.tsx]`. YAML rejects some of that and silently
// misreads the rest. This finds each value by its lines, and has the offending ones quoted.
import { withPlainSpacing } from '../yaml.ts';
import { isOnlyComment } from './flow.ts';
import { mendScalar, mendValue, textKindOf, type TextKind } from './mend-value.ts';

/** The lists whose items are maps. The items of any other list are text. */
const LISTS_OF_MAPS = new Set(['problems', 'criteria']);
const SUGGESTION = /^ *- +\{? *["']?(?:skill|why)\b/;
const ONE_LINE_PROSE = new Set([
  'what',
  'why',
  'evidence',
  'topic_as_received',
  'scope_as_received',
]);

const KEY_LINE = /^( *(?:- +)?)(["']?)([\w.-]+)\2:(?: +|\t|$)/;
const ITEM_LINE = /^( *)- +/;
/** A field that was indented too far must surface as an error, not vanish into the text above. */
const STRAY_FIELD = /\n *(?:- +(?:kind|id): |status: truncated)/;
const BLOCK_SCALAR = /^[|>][+-]?\d?[+-]?\s*(?:#.*)?$/;

export function mendYaml(source: string): string {
  const lines = withPlainSpacing(source).split('\n');
  let textList: { kind: TextKind; column: number } | undefined;

  for (let at = 0; at < lines.length; at++) {
    const line = lines[at]!;
    if (isOnlyComment(line)) continue;

    /** Mends the value after `lead`, with the lines that continue it, and moves past them. */
    const replace = (lead: string, column: number, mend: (value: string) => string): void => {
      const end = endOfValue(lines, at, column);
      const value = [line.slice(lead.length), ...lines.slice(at + 1, end)].join('\n').trim();
      const isLeftAlone =
        BLOCK_SCALAR.test(line.slice(lead.length)) ||
        (!value.startsWith('{') && STRAY_FIELD.test(value));
      const mended = isLeftAlone ? value : mend(value);
      // Blank lines keep the line numbers of later errors true.
      if (mended !== value) {
        lines.fill('', at, end);
        lines[at] = `${lead.trimEnd()} ${mended}`;
      }
      at = end - 1;
    };

    const [dash, indent = ''] = ITEM_LINE.exec(line) ?? [];
    if (textList && dash && indent.length >= textList.column) {
      const { kind } = textList;
      replace(dash, indent.length, (value) => mendScalar(value, kind));
      continue;
    }
    textList = undefined;
    const [lead, margin = '', , key = ''] = KEY_LINE.exec(line) ?? [];
    if (!lead) {
      if (dash && line[dash.length] === '{') {
        replace(dash, indent.length, (value) => mendValue(value, 'name'));
      }
      continue;
    }

    const kind = textKindOf(key);
    const rest = line.slice(lead.length);
    const next = lines[at + 1] ?? '';
    const opensList = (ITEM_LINE.exec(next)?.[1]?.length ?? -1) >= margin.length;
    // A list or map in brackets, on this line or the next, or a value such as `#42`.
    const isFlowOrNumber = rest.trim() ? /^[[{]|^#\d/.test(rest) : /^ +\[/.test(next);
    if (ONE_LINE_PROSE.has(key) && !(isOnlyComment(rest) && opensList)) {
      replace(lead, margin.length, (value) => mendScalar(value, kind));
    } else if (isFlowOrNumber) {
      replace(lead, margin.length, (value) => mendValue(value, kind));
    } else if (isOnlyComment(rest)) {
      const holdsMaps = LISTS_OF_MAPS.has(key) || (key === 'next' && SUGGESTION.test(next));
      if (!holdsMaps) textList = { kind, column: margin.length };
    } else if (!hasNestedKey(next, margin)) {
      replace(lead, margin.length, (value) => mendScalar(value, kind));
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
    if (depth <= column && !']}'.includes(lines[at]![depth]!)) break;
    end = at + 1;
  }
  return end;
}

/** A mis-indented key must surface as an error, not vanish into the value above it. */
function hasNestedKey(next: string, margin: string): boolean {
  return (KEY_LINE.exec(next)?.[1]?.length ?? 0) > margin.length;
}
