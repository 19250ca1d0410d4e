// Splits plain PowerShell into commands. What it cannot follow becomes a command of unknown name.
import { UNKNOWN } from './command-line.ts';
import { LONGEST_COMMAND } from './shell-syntax.ts';

export interface PowerShellWord {
  /** More than one for a list such as `a.js, b.js`. Backslashes have become slashes. */
  values: string[];
  isQuoted: boolean;
}

export interface PowerShellCommand {
  words: PowerShellWord[];
  /** The files that `>` and `>>` write. */
  outputs: string[];
  /** It is in a block that may not run. */
  isConditional: boolean;
  /** `;`, `|`, `&&`, `||` or `&`. */
  end: string;
}

const STRING = /'(?:[^']|'')*'|"(?:[^"`]|`[^]|"")*"/g;
const TOKEN = new RegExp(
  [
    /(?<blank>[^\S\n]+|`\r?\n|<#[^]*?#>|#.*|[\d*]>&\d|[\d*]?>>? *\$null\b)/.source,
    /(?<text>@'\r?\n[^]*?\n'@|@"\r?\n[^]*?\n"@)/.source,
    /(?<redirect>[\d*]?>>?)|(?<end>&&|\|\||[;|&\n])|(?<open>[({])|(?<close>[)}])|,/.source,
    `(?<word>${STRING.source}|(?:[^\\s'"\`;|&(){},]|\`.)(?:[^\\s'"\`;|&(){},]|\`.|${STRING.source})*)`,
  ].join('|'),
  'giy',
);
const RUNS_ITS_BLOCK = /^(?:if|elseif|else|try|finally)$/i;
const CHANGES_FOLDER = /^(?:cd|chdir|sl|pushd|popd|(?:set|push|pop)-location)$/i;

export function powerShellCommands(script: string): PowerShellCommand[] {
  if (script.length > LONGEST_COMMAND) return [commandOf(UNKNOWN)];
  const reader = new Reader();
  let length = 0;
  for (const { 0: token, groups = {} } of script.matchAll(TOKEN)) {
    length += token.length;
    if (!groups.blank) reader.read(token, groups);
  }
  // PowerShell runs nothing of a script that does not parse, but the fault may be this reader's.
  return (length === script.length && reader.finish()) || [commandOf(UNKNOWN)];
}

class Reader {
  readonly #commands: PowerShellCommand[] = [];
  #command = commandOf();
  #awaits?: 'output' | 'item' | 'program';
  /** The open brackets whose content is passed over, as in `$(…)` or a loop. */
  #skipping = 0;
  /** The open blocks whose commands are read, as after `if`. */
  #blocks = 0;

  read(token: string, { text, redirect, end, open, close, word }: Record<string, string>): void {
    const { words } = this.#command;
    if (this.#skipping) {
      if (open) this.#skipping++;
      if (close) this.#skipping--;
      if (CHANGES_FOLDER.test(token)) this.#commands.push(commandOf('cd', UNKNOWN));
    } else if (open === '{' && RUNS_ITS_BLOCK.test(words[0]?.values[0] ?? '')) {
      this.#end(';');
      this.#blocks++;
    } else if (open) {
      this.#skipping++;
      this.#commands.push(commandOf(UNKNOWN));
      this.#add(UNKNOWN, false);
    } else if (close) {
      this.#end(';');
      this.#blocks--;
    } else if (end === '&' && !words.length) this.#awaits = 'program';
    else if (end) this.#end(end === '\n' ? ';' : end);
    else if (redirect) this.#awaits = 'output';
    else if (text ?? word) {
      // A string in double quotes may run a command: "$(Remove-Item a)".
      if (/^@?".*\$\(/s.test(token)) this.#commands.push(commandOf(UNKNOWN));
      this.#add(text ? UNKNOWN : valueOf(token), /^@?['"]/.test(token));
    } else if (token === ',') this.#awaits = 'item';
  }

  finish(): PowerShellCommand[] | undefined {
    this.#end(';');
    return this.#skipping || this.#blocks ? undefined : this.#commands;
  }

  #add(value: string, isQuoted: boolean): void {
    const { words, outputs } = this.#command;
    if (this.#awaits === 'output') outputs.push(value);
    else if (this.#awaits === 'item') words.at(-1)?.values.push(value);
    else words.push({ values: [value], isQuoted: isQuoted && this.#awaits !== 'program' });
    this.#awaits = undefined;
  }

  #end(end: string): void {
    // A list goes on in the line after its comma.
    if (!this.#command.words.length || this.#awaits === 'item') return;
    this.#commands.push({ ...this.#command, isConditional: this.#blocks > 0, end });
    this.#command = commandOf();
  }
}

function commandOf(...values: string[]): PowerShellCommand {
  const words = values.map((value) => ({ values: [value], isQuoted: false }));
  return { words, outputs: [], isConditional: false, end: ';' };
}

function valueOf(word: string): string {
  const expanding = word.replace(STRING, (string) => (string.startsWith("'") ? '' : string));
  if (/[$`]|^@/.test(expanding)) return UNKNOWN;
  const value = word.replace(STRING, (string) => {
    const quote = string[0]!;
    return string.slice(1, -1).replaceAll(quote + quote, quote);
  });
  return value.startsWith('~') ? UNKNOWN : value.replaceAll('\\', '/');
}
