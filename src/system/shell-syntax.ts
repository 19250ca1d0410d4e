// Parses a shell command, which may be huge, broken or PowerShell.
import { forEachChild, parse, type ParsedScript, type SyntaxNode } from 'unbash';

export const LONGEST_COMMAND = 100_000;
/** The parser reads the text again for each open `$(`, which takes seconds at its own limit. */
const DEEPEST_PARENTHESES = 32;
const PLAIN_WORDS = /^[\w./][\w ./:@*=-]*$/;
const POWERSHELL_HERE_STRING = /(?<=\s)@(['"])\r?\n[^]*?(?:\n\1@|$)/g;
const POWERSHELL_AND = /; *if *\(\$\?\) *\{([^{}]*)\}/g;

/** The part of a command that a shell would run: the whole lines before any syntax error. */
export function parseCommand(command: string): ParsedScript | undefined {
  const text = asBash(
    command.length > LONGEST_COMMAND ? linesBefore(command, LONGEST_COMMAND) : command,
  );
  if (nestsTooDeeply(text)) return undefined;
  const script = parse(text);
  const error = script.errors?.[0];
  return error ? parse(linesBefore(text, error.pos)) : script;
}

/**
 * The words of each simple command that a script may run, in order, without quotes or redirections.
 * Variables stay as they are written, and the commands around a syntax error are still given.
 */
export function commandsIn(script: string): string[][] {
  // Most checks are as plain as `npm test`, and then a grade need not load the parser.
  if (PLAIN_WORDS.test(script)) return [script.trim().split(/ +/)];
  if (nestsTooDeeply(script)) return [];
  const commands: string[][] = [];
  const visit = (node: SyntaxNode): void => {
    if (node.type === 'Command' && node.name) {
      const args = node.args.map((arg) => (arg.type === 'Word' ? arg.value : arg.text));
      commands.push([node.name.value, ...args]);
    }
    forEachChild(node, visit);
  };
  try {
    visit(parse(script.slice(0, LONGEST_COMMAND).replaceAll('\r\n', '\n')));
  } catch (error) {
    // Some nestings overflow the parser's stack.
    if (!(error instanceof RangeError)) throw error;
  }
  return commands;
}

function linesBefore(text: string, position: number): string {
  return text.slice(0, text.slice(0, position).lastIndexOf('\n') + 1);
}

/** Plain PowerShell reads as Bash, apart from two forms that are usual around `git commit`. */
function asBash(command: string): string {
  return command.replace(POWERSHELL_HERE_STRING, '$$text').replace(POWERSHELL_AND, ' && $1');
}

function nestsTooDeeply(text: string): boolean {
  let depth = 0;
  for (const parenthesis of text.match(/[()]/g) ?? []) {
    depth = parenthesis === '(' ? depth + 1 : Math.max(0, depth - 1);
    if (depth > DEEPEST_PARENTHESES) return true;
  }
  return false;
}
