// Commands are stored as a POSIX shell reads them. On Windows they are respelt as they are shown,
// since PowerShell quotes in another way and does not have a plugin's bin/ on its PATH.
import path from 'node:path';
import { PLUGIN_ROOT } from '../system/plugin-root.ts';
import { safeLine, shellQuote } from '../text/safe-text.ts';

export interface Installation {
  platform: NodeJS.Platform;
  root: string;
}

const HERE: Installation = { platform: process.platform, root: PLUGIN_ROOT };

/** A word as `shellQuote` writes it, which never holds a backtick. */
const WORD = /(?:[\w./:-]|\$?'[^'`\n]*'|\\')+/g;
const COMMAND = new RegExp(
  `(?<=\`|To undo(?: this)?: )(returnslip|git)((?: ${WORD.source})+)(?=\`|$)`,
  'gm',
);
/** PowerShell takes curly quotes for straight ones. */
const CURLY_SINGLE_QUOTE = /[\u2018-\u201b]/;
const SPECIAL_IN_DOUBLE_QUOTES = /["$\\!\u201c-\u201e]/;

/** Respells the commands that stand in backticks or after "To undo:". Twice is the same as once. */
export function withRunnableCommands(text: string, installation = HERE): string {
  if (installation.platform !== 'win32') return text;
  return text.replace(COMMAND, (_, program: string, words: string) => {
    const start = program === 'git' ? program : launcherOf(installation);
    return start + words.replace(WORD, respellWord);
  });
}

/** The same for a command that stands by itself. */
export function runnable(command: string, installation = HERE): string {
  return withRunnableCommands(`\`${command}\``, installation).slice(1, -1);
}

/** For an agent whose contract comes from a skill's file, where nothing can be respelt. */
export function howToRun(installation = HERE): string | undefined {
  if (installation.platform !== 'win32') return undefined;
  return `If you are told to run \`returnslip\`, run \`${launcherOf(installation)}\` with the same arguments.`;
}

/** Not returnslip.cmd, as cmd.exe would take the `&` in a file's name for the end of a command. */
function launcherOf({ root }: Installation): string {
  return `node ${quote(path.win32.join(root, 'bin', 'returnslip').replaceAll('\\', '/'))}`;
}

function respellWord(word: string): string {
  const prefix = word.startsWith(':/') ? ':/' : '';
  const value = unquote(word.slice(prefix.length));
  const isOurs = word.includes("'") && prefix + shellQuote(value) === word;
  return isOurs ? quote(prefix + value) : word;
}

function unquote(word: string): string {
  return word.replace(/\$'([^']*)'|'([^']*)'|\\'/g, (_, octal?: string, text?: string) => {
    const bytes = octal?.match(/\d+/g)?.map((digits) => parseInt(digits, 8));
    return bytes ? Buffer.from(bytes).toString() : (text ?? "'");
  });
}

/** Git Bash reads the first two forms as PowerShell does, and nearly every name has one of them. */
function quote(text: string): string {
  const inSingleQuotes = (part: string): string => `'${part.replaceAll("'", "''")}'`;
  if (safeLine(text) === text && !text.includes('`')) {
    const isCurly = CURLY_SINGLE_QUOTE.test(text);
    if ((isCurly || text.includes("'")) && !SPECIAL_IN_DOUBLE_QUOTES.test(text)) return `"${text}"`;
    if (!isCurly) return inSingleQuotes(text);
  }
  const parts = text
    .split(/([^ -~]|[`=])/)
    .map((part, at) => (at % 2 ? `[char]${part.charCodeAt(0)}` : inSingleQuotes(part)));
  return `(${parts.join('+')})`;
}
