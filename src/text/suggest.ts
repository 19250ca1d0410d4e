import { distance } from 'fastest-levenshtein';
import { someOf } from './safe-text.ts';

/** A sentence that offers the closest known name or, if none is close, all of them. */
export function suggest(typed: string, known: readonly string[]): string {
  const lower = typed.toLowerCase();
  const [best] = known
    .map((name) => ({ name, edits: distance(lower, name.toLowerCase()) }))
    .filter(
      ({ name, edits }) =>
        edits <= Math.max(2, name.length / 3) || (lower.length > 3 && name.startsWith(lower)),
    )
    .sort((a, b) => a.edits - b.edits);
  return best ? `Did you mean ${best.name}?` : `Use one of: ${someOf(known, 20)}.`;
}
