// Reads a check that is one program with its arguments, so that a subset can be cut from it.
import path from 'node:path';

/** One word of plain characters, backslashes of a Windows path, and quoted text with no `$`. */
const WORD = /(?:[\w./:@=,+-]|\\(?=[\w.])|'[^'\n]*'|"[^"$`\\\n]*")+/g;

/** The words as they are typed, quotes included. Nothing if a shell would do more than split them. */
export function plainWords(command: string): string[] | undefined {
  const isPlain = /^[ \t]*$/.test(command.trim().replace(WORD, ''));
  return isPlain ? (command.match(WORD) ?? undefined) : undefined;
}

/** The words that follow a plain command's start, such as `cargo test`. `start` has the match. */
export function argumentsAfter(
  pattern: RegExp,
  command: string,
): { start: RegExpExecArray; args: string[] } | undefined {
  const words = plainWords(command) ?? [];
  const start = pattern.exec(words.join(' '));
  return start ? { start, args: words.slice(plainWords(start[0])?.length) } : undefined;
}

/** The flags that a subset may keep. Each pattern is tried on a flag's name, without its dashes. */
interface KnownFlags {
  alone: RegExp;
  withValue: RegExp;
}

/** A flag and its value become one text. Nothing if a flag is unknown, as it may choose the tests. */
export function sortArguments(
  args: string[],
  known: KnownFlags,
): { flags: string[]; operands: string[] } | undefined {
  const flags: string[] = [];
  const operands: string[] = [];
  for (let at = 0; at < args.length; at++) {
    const word = args[at]!;
    const [, name, equals] = /^--?([^=]*)(=)?/.exec(word) ?? [];
    if (name === undefined) operands.push(word);
    else if (known.withValue.test(name) && !equals) {
      at++;
      flags.push(`${word} ${args[at] ?? ''}`);
    } else if (known.withValue.test(name) || known.alone.test(name)) flags.push(word);
    else return undefined;
  }
  return { flags, operands };
}

/** The names that lead from a folder down to a file. The first is `..` for a file elsewhere. */
export function stepsTo(file: string, folder: string): string[] {
  return path.relative(folder, file).split(path.sep);
}
