// A failure's message is cut to a few lines: its start, or where expected and actual differ.
import { clip } from '../text/safe-text.ts';

const MOST_LINES = 6;
const LONGEST_LINE = 200;
/** The difference may be anywhere, so the latest few messages are kept whole up to this size. */
const MOST_CHARACTERS = 500_000;
const MOST_KEPT_WHOLE = 16;

/** A stack frame (`at …`, `❯ …`), a quoted source line (`> 12 | …`), or Rust's note on backtraces. */
const LOCATION = /^(?:at |❯ |>? *\d* ?\| |\d+\|$|note: run with|stack backtrace)/;
/** A line of a diff, also after pytest's `E`. */
const CHANGED = /^(?:E +)?[-+](?:\s|$|[^-+])/;
/** The key to a diff's marks, as in `- Expected` or `+ actual - expected`. */
const LEGEND = /^(?:E +)?[-+] ?(?:expected|actual|received|got|want)\b(?: +[-+] ?\w+)?$/i;
/** One of two compared values, as in `Expected: 1`, `left: 2` or `cart_test.go:9: got = 3`. */
const SIDE =
  /^(?:\S+:\d+: )?(?:(expected|want|right)|actual|received|got|left)(?: string| value)?(?::| =)\s*(.*)/i;

/** The size of each message that is still kept whole. The one that grew longest ago comes first. */
const wholeSizes = new Map<string[], number>();

/** Adds a line to a failure's message. Stack frames and source lines are left out: any edit moves them. */
export function explain(message: string[] | undefined, line: string): void {
  const text = line.trim();
  if (!message || LOCATION.test(`${text} `) || !/\w/.test(text)) return;
  const size = (wholeSizes.get(message) ?? 0) + text.length;
  if (size > MOST_CHARACTERS) return;
  message.push(detached(text));
  wholeSizes.delete(message);
  wholeSizes.set(message, size);
  if (wholeSizes.size <= MOST_KEPT_WHOLE) return;
  const oldest = wholeSizes.keys().next().value!;
  wholeSizes.delete(oldest);
  oldest.splice(0, oldest.length, ...shorten(oldest));
}

export function shorten(message: string[]): string[] {
  const fits = message.length <= MOST_LINES && message.every((line) => line.length <= LONGEST_LINE);
  const telling = fits ? undefined : (linesOfDiff(message) ?? sidesWhereTheyDiffer(message));
  const start = message.slice(0, telling ? 1 : MOST_LINES);
  return [...start, ...(telling ?? [])].map((line) => detached(clip(line, LONGEST_LINE)));
}

/** The first removed and added lines of a message that has a diff. */
function linesOfDiff(message: string[]): string[] | undefined {
  const changed = message.slice(1).filter((line) => CHANGED.test(line) && !LEGEND.test(line));
  const isAdded = (line: string): boolean => /^(?:E +)?\+/.test(line);
  const [added, removed] = [changed.filter(isAdded), changed.filter((line) => !isAdded(line))];
  const legend = message.slice(1).filter((line) => LEGEND.test(line));
  // With no legend, lines that all start with a dash may be a list.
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
  const lineCount = Math.max(first.lines.length, second.lines.length);
  if (at === lineCount) return undefined;
  const from = firstDifference(first.lines[at] ?? '', second.lines[at] ?? '');
  const place = lineCount > 1 ? `, line ${at + 1}` : '';
  return [first, second].map(
    ({ label, lines }) => `${label}${place}: ${near(lines[at] ?? '(nothing)', from)}`,
  );
}

interface Side {
  label: string;
  lines: string[];
}

function sidesIn(message: string[]): Side[] {
  const sideOf = (label: string, text: string): Side => ({ label, lines: text.split(/\n|\\n/) });
  const ofJUnit = /expected: ?<(.*)> but was: ?<(.*)>/s.exec(message.join('\n'));
  if (ofJUnit) return [sideOf('expected', ofJUnit[1]!), sideOf('actual', ofJUnit[2]!)];

  const texts = new Map<string, string[]>();
  let current: string[] | undefined;
  for (const line of message) {
    const [whole, isExpected, rest = ''] = SIDE.exec(line) ?? [];
    const label = isExpected ? 'expected' : 'actual';
    if (whole && !texts.has(label)) {
      // YAML starts a text of several lines with a bar.
      current = /^(?:[|>][-+]?)?$/.test(rest) ? [] : [rest];
      texts.set(label, current);
    } else if (line.startsWith('operator:')) current = undefined;
    else current?.push(line);
  }
  return [...texts].map(([label, lines]) => sideOf(label, lines.join('\n')));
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

/** Copies a text. In V8 a slice keeps its source in memory, which here is a whole chunk of output. */
export function detached(text: string): string {
  return Buffer.from(text).toString();
}
