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

const anyOf = (...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join('|'), 'gi');

const QUOTED = /"(?:\\.|[^"\\])*"|(?<![\w(])'[^']*'/gs;
/** Windows separates the items of a list with `;`. */
const LIST = anyOf(
  /(?<=\s(?:-cp|-classpath|--class-path|--module-path) +|\s[/-]p:)\S*[^\s;]/,
  // The folders may have spaces, but `; ` before a word starts a step.
  /(?<=\b(?:set +\w*path=|path[ =](?=[^&|]*%path%)))(?:[^&|;\n]|;(?! +[^\s&|]))*/,
  /(?<=\bset +\w+=)\S*[^\s;](?= *(?:[&|]|$))/,
  // No step starts with `.ts` or `*.ts`.
  /(?<=\S);(?=\*|\.\w+(?:[;\s]|$))/,
);
/** In PowerShell's script, `$` and `;` are not meant for the shell that starts it. */
const POWERSHELL = anyOf(
  /\b(?:powershell|pwsh)(?:\.exe)? [^"'&|;]*"(?:\\.|[^"\\])*"/,
  // Not pwsh, which sh starts on other systems.
  /\bpowershell(?:\.exe)? (?:[^"'&|;]* )?-c(?:ommand)? [^"&|\n]+/,
);

const atStartOfStep = (word: RegExp): RegExp =>
  new RegExp(`(?:^|[&|(;\\n]) *(?:${word.source})`, word.flags);

const SH_EXPANSION = /\$[A-Za-z_{(?]/;
/** Beside the syntax of cmd.exe, `Outer$Inner` or PHP's `$total` is a program's own text. */
const SURE_SH_EXPANSION = /\$(?:[{(?]|[A-Z_][A-Z_\d]*\b)/;
const SH_SIGNS = [
  /[;`]|(?<![\w(])'|\s-\w+'|\s(?:#|~\/)|\/dev\/null|<<|&>/,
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
/** sh does not find these programs, and takes a switch such as `/p:Name` for a path. */
const NEEDS_CMD = [
  atStartOfStep(/(?:del|erase|copy|move|ren|rd|md|gradlew|mvnw|[\w.-]+\.(?:bat|cmd))(?: |$)/i),
  /\s\/(?:[a-z](?: |$)|\w+:)/i,
];
/** sh reads `**` as `*`, where a program that is handed the pattern looks in every folder. */
const SIMPLE_GLOB = /^(?!.*\*\*).*\*/;

export function dialectOf(command: string): Dialect {
  const text = command.trim();
  const expanded = text
    .replace(POWERSHELL, 'powershell')
    .replace(QUOTED, (quoted) => (quoted.startsWith("'") ? "''" : quoted));
  const unquoted = expanded.replace(QUOTED, (quoted) => quoted[0]!.repeat(2));
  const syntax = unquoted.replace(LIST, '');

  const isCmd = CMD_VARIABLE.test(expanded) || CMD_SIGNS.some((sign) => sign.test(unquoted));
  const isSh =
    text.includes('\n') ||
    (isCmd ? SURE_SH_EXPANSION : SH_EXPANSION).test(expanded) ||
    SH_SIGNS.some((sign) => sign.test(syntax));
  if (isCmd) return isSh ? 'mixed' : 'cmd';
  if (isSh) return 'sh';
  if (NEEDS_CMD.some((sign) => sign.test(unquoted))) return 'either';
  return UNIX_PROGRAM.test(unquoted) || SIMPLE_GLOB.test(unquoted) ? 'rather-sh' : 'either';
}
