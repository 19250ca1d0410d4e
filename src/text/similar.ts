import { distance } from 'fastest-levenshtein';

const COMPARED = 2000;

/** From 0 to 1. Only the start of a long text is compared. */
export function similarity(a: string, b: string): number {
  const [first, second] = [a.slice(0, COMPARED), b.slice(0, COMPARED)];
  return 1 - distance(first, second) / Math.max(first.length, second.length, 1);
}
