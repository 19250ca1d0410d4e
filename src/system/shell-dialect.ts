// Whether a command was written for sh or for cmd.exe. Neither shell refuses the other's syntax:
// cmd.exe hands `; npm test` to the first program as arguments, and the tests never run.

export type Dialect =
  /** As `npm run build && npm test`. */
  | 'either'
  /** It may work in cmd.exe, and only sh is sure to read it as it is read on other systems. */
  | 'rather-sh'
  | 'sh'
  | 'cmd'
  | 'mixed';

const QUOTED = /"(?:\\.|[^"\\])*"|(?<![\w(])'[^']*'/gs;
/** Windows separates the folders of a list with `;`. */
const LIST_OF_FOLDERS =
  /(?<=\s(?:-cp|-classpath|--class-path|--module-path) +|\bset +\w+=|\s[/-]p:)\S*[^\s;]/gi;
/** In their quoted scripts, `$` is not meant for the shell that starts them. */
const POWERSHELL = /\b(?:powershell|pwsh)(?:\.exe)? [^"'&|;]*"(?:\\.|[^"\\])*"/gi;

const atStartOfStep = (word: RegExp): RegExp =>
  new RegExp(`(?:^|[&|(;\\n]) *(?:${word.source})`, word.flags);

const SH_EXPANSION = /\$[A-Za-z_{(?]/;
const SH_SIGNS = [
  /[;`]|(?<![\w(])'|\s(?:#|~\/)|\/dev\/null|<<|&>/,
  atStartOfStep(/\w+=|[\w.~-]*\/[\w.-]+(?:\/|\s|$)|[!:.[{] |set [-+]\w/),
  atStartOfStep(/(?:export|unset|source|exec|eval|trap|command) /),
];
const CMD_VARIABLE = /%[A-Za-z_]\w+(?::[^%\s]*)?%/;
const CMD_SIGNS = [
  /[\w.:]\\\w|> *nul\b/i,
  atStartOfStep(/set +(?:\w+=|"|\/[ap] )|call |if +(?:not +)?(?:exist|errorlevel|defined) /i),
  atStartOfStep(/for +(?:\/\w|%)|(?:exit|cd|cmd(?:\.exe)?) +\/[bcd]\b/i),
];
const UNIX_PROGRAM = atStartOfStep(
  /(?:test|true|false|env|sh|bash|cat|grep|sed|awk|wc|ls|rm|cp|mv|diff|xargs|head|tail|sleep|mkdir -p)(?: |$)/,
);
/** sh reads `**` as `*`, where a program that is handed the pattern looks in every folder. */
const SIMPLE_GLOB = /^(?!.*\*\*).*\*/;

export function dialectOf(command: string): Dialect {
  const text = command.trim();
  const expanded = text
    .replace(POWERSHELL, 'powershell')
    .replace(QUOTED, (quoted) => (quoted.startsWith("'") ? "''" : quoted));
  const unquoted = expanded.replace(QUOTED, (quoted) => quoted[0]!.repeat(2));
  const syntax = unquoted.replace(LIST_OF_FOLDERS, '');

  const isSh =
    text.includes('\n') ||
    SH_EXPANSION.test(expanded) ||
    SH_SIGNS.some((sign) => sign.test(syntax));
  const isCmd = CMD_VARIABLE.test(expanded) || CMD_SIGNS.some((sign) => sign.test(unquoted));
  if (isCmd) return isSh ? 'mixed' : 'cmd';
  if (isSh) return 'sh';
  return UNIX_PROGRAM.test(unquoted) || SIMPLE_GLOB.test(unquoted) ? 'rather-sh' : 'either';
}
