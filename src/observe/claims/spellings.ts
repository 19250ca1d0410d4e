// A report's paths are typed by a model, so they may be spelt otherwise than git spells them.
import type { PathKey } from '../../system/letter-case.ts';
import { withoutBackticks } from '../../text/backticks.ts';

/** No file system takes a longer path. */
const LONGEST_PATH = 4096;

/** YAML reads the `\b` of `"src\button.js"` as a control character. These give the letters back. */
const ESCAPED = new Map(
  Object.entries({ 0: 0, a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13, e: 27 })
    .concat(Object.entries({ N: 0x85, _: 0xa0, L: 0x2028, P: 0x2029 }))
    .map(([letter, code]) => [String.fromCharCode(code), `/${letter}`]),
);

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
  return bare.replace(/[^ -~]/g, (character) => ESCAPED.get(character) ?? character);
}

/** Finds a name among the known ones. An exact match comes first, as a rename by case gives two. */
export function speller(known: string[], keyOf: PathKey): (name: string) => string | undefined {
  const exact = new Set(known);
  const byKey = new Map(known.map((name) => [keyOf(name), name]));
  return (name) => (exact.has(name) ? name : byKey.get(keyOf(name)));
}
