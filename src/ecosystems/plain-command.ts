// Reads a check that is one program with its arguments, so that a subset can be cut from it.
import path from 'node:path';

const WORD = /(?:[\w./:@=,+-]|\\(?=[\w.])|'[^'\n]*'|"[^"$`\\\n]*")+/g;

/** The words as they are typed, quotes included. Nothing if a shell would do more than split them. */
export function plainWords(command: string): string[] | undefined {
  const isPlain = /^[ \t]*$/.test(command.trim().replace(WORD, ''));
  return isPlain ? (command.match(WORD) ?? undefined) : undefined;
}

/** The flags that a subset may keep. Each pattern is tried on a flag's name, without its dashes. */
export interface KnownFlags {
  alone: RegExp;
  withValue: RegExp;
}

/** Each flag is one text, with its value. Nothing if one is unknown, as it may choose the tests. */
export function sortArguments(
  args: string[],
  known: KnownFlags,
): { flags: string[]; operands: string[] } | undefined {
  const [flags, operands]: [string[], string[]] = [[], []];
  for (let at = 0; at < args.length; at++) {
    const word = args[at]!;
    const [, name, equals] = /^--?([^=]*)(=)?/.exec(word) ?? [];
    if (name === undefined) operands.push(word);
    else if (known.withValue.test(name)) flags.push(equals ? word : `${word} ${args[++at] ?? ''}`);
    else if (known.alone.test(name)) flags.push(word);
    else return undefined;
  }
  return { flags, operands };
}

/** The names that lead from a folder down to a file. The first is `..` for a file elsewhere. */
export function stepsTo(file: string, folder: string): string[] {
  return path.relative(folder, file).split(path.sep);
}
