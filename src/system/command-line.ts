// The words of a shell command, as far as they can be known without running it.
import { homedir } from 'node:os';
import type { Word, WordPart } from 'unbash';

/** Stands where a variable, a glob or a substitution was. No real argument can hold it. */
export const UNKNOWN = '\0';

export const isKnown = (word: string): boolean => !word.includes(UNKNOWN);

/** The word without its quotes. What is known of it stays, so `--to=$dir` is still an option. */
export function valueOf(word: Word): string {
  const value = word.parts?.map(valueOfPart).join('') ?? valueOfUnquoted(word);
  if (!word.text.startsWith('~')) return value;
  // `~dana` is someone else's home.
  return /^~(?:\/|$)/.test(word.text) ? homedir() + value.slice(1) : UNKNOWN;
}

function valueOfPart(part: WordPart): string {
  if (part.type === 'Literal') return valueOfUnquoted(part);
  if (part.type === 'SingleQuoted' || part.type === 'AnsiCQuoted') return part.value;
  if (part.type !== 'DoubleQuoted') return UNKNOWN;
  return part.parts.map((inner) => (inner.type === 'Literal' ? inner.value : UNKNOWN)).join('');
}

/** `src\a.ts` is a path in PowerShell, and `srca.ts` in Bash. Only `\rm` is surely Bash. */
function valueOfUnquoted({ text, value }: { text: string; value: string }): string {
  return /.\\[\w.]/.test(text) ? UNKNOWN : value;
}

/** A program's arguments, read as `getopt` reads them. Options are named with their dashes. */
export class Arguments {
  readonly operands: string[] = [];
  /** How many operands stand before `--`, if there is one. */
  readonly separatorAt?: number;
  readonly #options: { name: string; value: string }[] = [];

  /** With `until: 'operand'`, all from the first operand on is another command's. */
  constructor(words: string[], takingValues: string[] = [], until: 'end' | 'operand' = 'end') {
    let next = 0;
    while (next < words.length) {
      const word = words[next]!;
      const isOption = /^-./.test(word);
      if (!isOption && until === 'operand') break;
      next++;
      if (word === '--') {
        this.separatorAt = this.operands.length;
        break;
      }
      if (!isOption) this.operands.push(word);
      else {
        const { flags, name, value } = splitOption(word, takingValues);
        for (const flag of flags) this.#options.push({ name: flag, value: '' });
        if (name) this.#options.push({ name, value: value ?? words[next++] ?? '' });
      }
    }
    this.operands = this.operands.concat(words.slice(next));
  }

  has(...names: string[]): boolean {
    return this.#options.some(({ name }) => names.includes(name));
  }

  valuesOf(...names: string[]): string[] {
    return this.#options.filter(({ name }) => names.includes(name)).map(({ value }) => value);
  }
}

/** `-ftDIR` is the flag `-f`, and the option `-t` with a value. Without one, the next word is it. */
function splitOption(
  word: string,
  takingValues: string[],
): { flags: string[]; name?: string; value?: string } {
  if (word.startsWith('--')) {
    const equals = word.indexOf('=');
    if (equals > 0) {
      return { flags: [], name: word.slice(0, equals), value: word.slice(equals + 1) };
    }
    return takingValues.includes(word) ? { flags: [], name: word } : { flags: [word] };
  }
  const flags = Array.from(word.slice(1), (letter) => `-${letter}`);
  const at = flags.findIndex((flag) => takingValues.includes(flag));
  if (at < 0) return { flags };
  return { flags: flags.slice(0, at), name: flags[at], value: word.slice(at + 2) || undefined };
}
