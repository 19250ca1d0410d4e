// The one measure of lost work: the share of a passage's words that can still be found.
//
// A word is found if its line is found, or if it stands among the same neighbours, as after a
// reformatting or a move. Where the passage stood, a similar line also counts as the same line.
import { similarity } from '../../text/similar.ts';

/** A word's neighbours are a run of this many words. Two in a row recur by chance in any code base. */
const RUN_WORDS = 3;
/**
 * How similar a line and its rewording are at least. `limit = 30` shares half of its words with
 * `limit = 20`. Characters are for a line whose words were all respelt, and need a higher share, as
 * unrelated lines have letters and punctuation in common.
 */
const REWORDED = { words: 0.5, characters: 0.6 };
/** Limits that keep the cost of looking for rewordings linear. */
const MOST_COMPARISONS = 100_000;
const FEWEST_CANDIDATES = 10;
const COMPARED_CHARACTERS = 200;

const STUB = /\b(?:TODO|FIXME|XXX|todo!|unimplemented!|NotImplemented\w*)|^\s*pass$/;

/** How often a line or a run of words occurs in the text that is searched. */
export type Occurrences = (key: string) => number;

export interface Line {
  text: string;
  key: string;
  words: string[];
  /** For each word, whether the edit's author wrote it. Only those words are weighed. */
  isOwn: boolean[];
}

export function wordsOf(text: string): string[] {
  return text.match(/[\p{L}\p{N}_]+/gu) ?? [];
}

/** The sign keeps a line apart from a run of words, and an added line from a removed one. */
export function lineKey(text: string, sign: '+' | '-' = '+'): string {
  return sign + text.replace(/\s+/g, '');
}

/** Brackets and blank lines occur everywhere, and so show nothing. */
export function hasWords(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text);
}

/** A line that is meant to be replaced, such as a `TODO` or Python's `pass`. */
export function isPlaceholder(text: string): boolean {
  return STUB.test(text);
}

export function lineOf(text: string): Line {
  const words = wordsOf(text);
  return { text, key: lineKey(text), words, isOwn: words.map(() => true) };
}

export function weightOf(lines: Line[]): number {
  return lines.reduce((sum, { isOwn }) => sum + isOwn.filter(Boolean).length, 0);
}

/** Each word with the next two, across line breaks. */
function runsOf(words: string[]): string[] {
  return words.slice(RUN_WORDS - 1).map((_, at) => words.slice(at, at + RUN_WORDS).join(' '));
}

/** Takes a text line by line. For each line it gives the line's key, and the runs of words that end in it. */
export function keyReader(): (text: string) => string[] {
  let recent: string[] = [];
  return (text) => {
    const words = [...recent, ...wordsOf(text)];
    recent = words.slice(1 - RUN_WORDS);
    return [lineKey(text), ...runsOf(words)];
  };
}

/** The keys to search for: each line, and each run of words. */
export function keysOf(lines: Line[]): string[] {
  return [...lines.map(({ key }) => key), ...runsOf(lines.flatMap(({ words }) => words))];
}

export function occurrencesIn(keys: string[]): Occurrences {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return (key) => counts.get(key) ?? 0;
}

/** Hands out each occurrence once, so that one line cannot stand in for thirty like it. */
export class Supply {
  readonly #occurrences: Occurrences;
  readonly #taken = new Map<string, number>();

  constructor(occurrences: Occurrences) {
    this.#occurrences = occurrences;
  }

  /** For each key, whether an occurrence was left for it. */
  take(keys: string[]): boolean[] {
    return keys.map((key) => {
      const wanted = (this.#taken.get(key) ?? 0) + 1;
      this.#taken.set(key, wanted);
      return wanted <= this.#occurrences(key);
    });
  }
}

/** The weight of the words that are found, with their line or with their neighbours. */
export function weightFound(lines: Line[], occurrences: Occurrences): number {
  const supply = new Supply(occurrences);
  const hasLine = supply.take(lines.map(({ key }) => key));
  const hasRun = supply.take(runsOf(lines.flatMap(({ words }) => words)));
  const isInRun = (word: number): boolean =>
    hasRun.slice(Math.max(word + 1 - RUN_WORDS, 0), word + 1).includes(true);
  return lines
    .flatMap((each, line) => each.isOwn.map((isOwn) => ({ isOwn, line })))
    .filter(({ isOwn, line }, word) => isOwn && (hasLine[line] || isInRun(word))).length;
}

/** The share of a whole text that is left. This is for an ignored file, which git has no hunks of. */
export function shareLeft(was: string, now: string): number {
  const lines = was.split('\n').filter(hasWords).map(lineOf);
  const successors = now.split('\n');
  const missing = missingInPlace(lines, successors);
  if (!missing.length) return 1;
  const found = weightFound(missing, spareOccurrences(successors, lines, missing));
  return 1 - (weightOf(missing) - found) / weightOf(lines);
}

/** The lines that have no partner, equal or reworded, among the lines that stand in their place. */
export function missingInPlace(lines: Line[], successors: string[]): Line[] {
  const [oldKeys, newKeys] = [lines.map(({ key }) => key), successors.map((text) => lineKey(text))];
  const isKept = new Supply(occurrencesIn(newKeys)).take(oldKeys);
  const changed = lines.filter((_, at) => !isKept[at]);
  if (!changed.length) return [];

  const isOld = new Supply(occurrencesIn(oldKeys)).take(newKeys);
  const free = successors.filter((text, at) => !isOld[at] && hasWords(text)).map(spell);
  const candidates = Math.max(MOST_COMPARISONS / changed.length, FEWEST_CANDIDATES);
  const missing: Line[] = [];
  for (const line of changed) {
    const old = spell(line.text);
    const partner = free.slice(0, candidates).findIndex((each) => isReworded(old, each));
    if (partner < 0) missing.push(line);
    else free.splice(partner, 1);
  }
  return missing;
}

/** A text's copies of the missing lines, beyond the copies that other lines account for. */
export function spareOccurrences(text: string[], lines: Line[], missing: Line[]): Occurrences {
  if (!missing.length) return () => 0;
  const isMissing = new Set(missing);
  const all = occurrencesIn(text.flatMap(keyReader()));
  const spent = occurrencesIn(keysOf(lines.filter((line) => !isMissing.has(line))));
  return (key) => Math.max(all(key) - spent(key), 0);
}

interface Spelling {
  text: string;
  /** `applyRule` and `apply_rule` are both "apply" and "rule". */
  parts: Set<string>;
}

function spell(line: string): Spelling {
  const spaced = line.replace(/(?<=\p{Ll})(?=\p{Lu})|_/gu, ' ');
  return {
    text: line.trim().slice(0, COMPARED_CHARACTERS),
    parts: new Set(wordsOf(spaced.toLowerCase())),
  };
}

function isReworded(old: Spelling, now: Spelling): boolean {
  const shared = [...old.parts].filter((part) => now.parts.has(part)).length;
  const byWords = (2 * shared) / (old.parts.size + now.parts.size);
  return byWords >= REWORDED.words || similarity(old.text, now.text) >= REWORDED.characters;
}
