// A report's paths are typed by a model, so they may be spelt otherwise than git spells them.
import type { PathKey } from '../../system/letter-case.ts';
import { withoutBackticks } from '../../text/backticks.ts';

/** No file system takes a longer path. */
const LONGEST_PATH = 4096;

/** The paths that a typed one may mean, the most literal first. `a.js -> b.js (moved)` may mean `b.js`. */
export function spellingsOf(typed: string): string[] {
  const bare = typed
    .slice(0, LONGEST_PATH)
    .replace(/ \([^()]*\)$/, '')
    .split(/ (?:->|→|=>) /)
    .at(-1)!;
  const literal = withoutBackticks(typed.trim());
  return [...new Set([literal, withoutBackticks(bare), literal.replaceAll('\\', '/')])];
}

/** Finds a name among the known ones. An exact match comes first, as a rename by case gives two. */
export function speller(known: string[], keyOf: PathKey): (name: string) => string | undefined {
  const exact = new Set(known);
  const byKey = new Map(known.map((name) => [keyOf(name), name]));
  return (name) => (exact.has(name) ? name : byKey.get(keyOf(name)));
}
