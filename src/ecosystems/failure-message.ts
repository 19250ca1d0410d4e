// A failure's message is cut to a few lines: its start, or where expected and actual differ.
import { clip } from '../text/safe-text.ts';

const MOST_LINES = 6;
const LONGEST_LINE = 200;
/** The difference may be anywhere, so the messages that are being read stay whole up to this size. */
const MOST_CHARACTERS = 500_000;
const MOST_OPEN = 16;

const PLACE = /^(?:at |❯ |>? *\d* ?\| |\d+\|$|note: run with|stack backtrace)/;
/** A line of a diff, also after pytest's `E`. */
const CHANGED = /^(?:E +)?[-+](?:\s|$|[^-+])/;
const LEGEND = /^(?:E +)?[-+] ?(?:expected|actual|received|got|want)\b(?: +[-+] ?\w+)?$/i;
const SIDE =
  /^(?:\S+:\d+: )?(?:(expected|want|right)|actual|received|got|left)(?: string| value)?(?::| =)\s*(.*)/i;

/** The characters in each of the messages that got a line most lately, oldest first. */
const open = new Map<string[], number>();

/** Adds a line to a failure's message. Stack frames and source lines move with any edit. */
export function explain(message: string[] | undefined, line: string): void {
  const text = line.trim();
  if (!message || PLACE.test(`${text} `) || !/\w/.test(text)) return;
  const size = (open.get(message) ?? 0) + text.length;
  if (size > MOST_CHARACTERS) return;
  message.push(detached(text));
  open.delete(message);
  open.set(message, size);
  if (open.size <= MOST_OPEN) return;
  const oldest = open.keys().next().value!;
  open.delete(oldest);
  oldest.splice(0, oldest.length, ...shorten(oldest));
}

export function shorten(message: string[]): string[] {
  const fits = message.length <= MOST_LINES && message.every((line) => line.length <= LONGEST_LINE);
  const telling = fits ? undefined : (linesOfDiff(message) ?? sidesWhereTheyDiffer(message));
  const start = message.slice(0, telling ? 1 : MOST_LINES);
  return [...start, ...(telling ?? [])].map((line) => detached(clip(line, LONGEST_LINE)));
}

function linesOfDiff(message: string[]): string[] | undefined {
  const changed = message.slice(1).filter((line) => CHANGED.test(line) && !LEGEND.test(line));
  const isAdded = (line: string): boolean => /^(?:E +)?\+/.test(line);
  const [added, removed] = [changed.filter(isAdded), changed.filter((line) => !isAdded(line))];
  // Lines that all start with a dash may be a list.
  const legend = message.slice(1).filter((line) => LEGEND.test(line));
  if (!changed.length || (!added.length && !legend.length)) return undefined;
  const from = firstDifference(added[0]?.slice(1) ?? '', removed[0]?.slice(1) ?? '');
  const shown = [...removed.slice(0, 3), ...added.slice(0, 3)];
  return [...legend.slice(0, 2), ...shown.map((line) => line[0] + near(line.slice(1), from + 1))];
}

/** For a message that gives both values whole. */
function sidesWhereTheyDiffer(message: string[]): string[] | undefined {
  const [first, second] = sidesIn(message);
  if (!first || !second) return undefined;
  const at = firstDifference(first.lines, second.lines);
  const from = firstDifference(first.lines[at] ?? '', second.lines[at] ?? '');
  const place = Math.max(first.lines.length, second.lines.length) > 1 ? `, line ${at + 1}` : '';
  if (at === Math.max(first.lines.length, second.lines.length)) return undefined;
  return [first, second].map(
    ({ label, lines }) => `${label}${place}: ${near(lines[at] ?? '(nothing)', from)}`,
  );
}

interface Side {
  label: string;
  lines: string[];
}

function sidesIn(message: string[]): Side[] {
  const ofJUnit = /expected: ?<(.*)> but was: ?<(.*)>/s.exec(message.join('\n'));
  const texts = new Map<string, string[]>(
    ofJUnit
      ? [
          ['expected', [ofJUnit[1]!]],
          ['actual', [ofJUnit[2]!]],
        ]
      : [],
  );
  let current: string[] | undefined;
  for (const line of ofJUnit ? [] : message) {
    const [whole, isExpected, rest = ''] = SIDE.exec(line) ?? [];
    const label = isExpected ? 'expected' : 'actual';
    if (whole && !texts.has(label)) {
      // YAML starts a text of several lines with a bar.
      current = /^(?:[|>][-+]?)?$/.test(rest) ? [] : [rest];
      texts.set(label, current);
    } else if (line.startsWith('operator:')) current = undefined;
    else current?.push(line);
  }
  return [...texts].map(([label, lines]) => ({ label, lines: lines.join('\n').split(/\n|\\n/) }));
}

function firstDifference(a: string | string[], b: string | string[]): number {
  let at = 0;
  while (at < Math.max(a.length, b.length) && a[at] === b[at]) at++;
  return at;
}

/** The part of a long line that starts a little before a place in it. */
function near(line: string, place: number): string {
  const isFar = line.length > LONGEST_LINE - 40 && place > 80;
  return isFar ? `…${line.slice(place - 40)}` : line;
}

/** A slice of a string keeps all of it alive, which here is a whole chunk of output. */
export function detached(text: string): string {
  return Buffer.from(text).toString();
}
