// A report's paths are typed by a model, so they may be spelt otherwise than git spells them.
import type { PathKey } from '../../system/letter-case.ts';
import { withoutBackticks } from '../../text/backticks.ts';

/** No file system takes a longer path. */
const LONGEST_PATH = 4096;

/** YAML reads the `\b` of `"src\button.js"` as a control character. These give the letters back. */
const ESCAPED: Record<string, string> = {
  '\0': '/0',
  '\x07': '/a',
  '\b': '/b',
  '\t': '/t',
  '\n': '/n',
  '\v': '/v',
  '\f': '/f',
  '\r': '/r',
  '\x1b': '/e',
  '\x85': '/N',
  '\xa0': '/_',
  '\u2028': '/L',
  '\u2029': '/P',
};

/** The paths that a typed one may mean, the most literal first. `a.js -> b.js (moved)` may mean `b.js`. */
export function spellingsOf(typed: string): string[] {
  const bare = typed
    .slice(0, LONGEST_PATH)
    .replace(/ \([^()]*\)$/, '')
    .split(/ (?:->|→|=>) /)
    .at(-1)!;
  const literal = withoutBackticks(typed.trim());
  return [...new Set([literal, withoutBackticks(bare), withSeparators(typed)])];
}

/** Reads each backslash as Windows' separator. */
function withSeparators(typed: string): string {
  const bare = withoutBackticks(typed.trim()).replaceAll('\\', '/');
  return bare.replace(/[^ -~]/g, (character) => ESCAPED[character] ?? character);
}

/** Finds a name among the known ones. An exact match comes first, as a rename by case gives two. */
export function speller(known: string[], keyOf: PathKey): (name: string) => string | undefined {
  const exact = new Set(known);
  const byKey = new Map(known.map((name) => [keyOf(name), name]));
  return (name) => (exact.has(name) ? name : byKey.get(keyOf(name)));
}
