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

const atStartOfStep = (word: RegExp): RegExp =>
  new RegExp(`(?:^|[&|(;\\n]) *(?:${word.source})`, word.flags);

const QUOTED = /"(?:\\.|[^"\\])*"|(?<![\w(])'[^']*'/gs;
/** Windows separates the items of a list with `;`, which is then no end of a step. */
const LIST = anyOf(
  // `java -cp a.jar;out` and `dotnet test /p:A=1;B=2`.
  /(?<=\s(?:-cp|-classpath|--class-path|--module-path) +|\s[/-]p:)\S*[^\s;]/,
  // `set PATH=C:\Program Files\Go;%PATH%`. The folders may have spaces, but `; npm` starts a step.
  /(?<=\b(?:set +\w*path=|path[ =](?=[^&|]*%path%)))(?:[^&|;\n]|;(?! +[^\s&|]))*/,
  // `set TAGS=a;b&& npm test`.
  /(?<=\bset +\w+=)\S*[^\s;](?= *(?:[&|]|$))/,
  // `--ext .js;.ts`. No step starts with `.ts` or `*.ts`.
  /(?<=\S);(?=\*|\.\w+(?:[;\s]|$))/,
);
/** In PowerShell's script, `$` and `;` are not meant for the shell that starts it. */
const POWERSHELL = anyOf(
  /\b(?:powershell|pwsh)(?:\.exe)? [^"'&|;]*"(?:\\.|[^"\\])*"/,
  // A script without quotes. Not after pwsh, which sh starts on other systems.
  /\bpowershell(?:\.exe)? (?:[^"'&|;]* )?-c(?:ommand)? [^"&|\n]+/,
);
/** The message of `echo 'ok'`. cmd.exe prints the quotes too, which changes no result. */
const ECHOED = /(?<=(?:^|[&|(]) *echo +)'[^'&|<>%\n]*'(?= *(?:&&|\|\||\)|$))/g;

/** `$HOME`, `${a}`, `$(a)` and `$?`. `Outer$Inner`, `$false` and PHP's `$total` are a program's text. */
const SH_EXPANSION = /\$(?:[{(?]|[A-Z_][A-Z_\d]*\b|npm_)/;
const SH_SIGNS = [
  /[;`]|\s(?:#|~\/)|\/dev\/null|<<|&>/,
  // A single quote that opens a word or follows an option, and so is no apostrophe.
  /(?<![\w(])'|\s-\w+'/,
  // `CI=1 npm test` and `./test.sh`.
  atStartOfStep(/\w+=|[\w.~-]*\/[\w.-]+(?:\/|\s|$)/),
  atStartOfStep(/[!:.[{] |set [-+]\w|(?:export|unset|source|exec|eval|trap|command) /),
];
const CMD_VARIABLE = /%[A-Za-z_]\w+(?::[^%\s]*)?%/;
const CMD_SIGNS = [
  // `tools\build.js`, `test\*.js` and `> nul`.
  /[\w.:]\\[\w*]|> *nul\b/i,
  atStartOfStep(/set +(?:\w+=|"|\/[ap] )|call |if +(?:not +)?(?:exist|errorlevel|defined) /i),
  atStartOfStep(/for +(?:\/\w|%)|(?:exit|cd|cmd(?:\.exe)?) +\/[bcd]\b/i),
];
/** sh does not find these programs, and takes a switch such as `/p:Name` for a path. */
const NEEDS_CMD = [
  atStartOfStep(/(?:del|erase|copy|move|ren|rd|md|gradlew|mvnw|[\w.-]+\.(?:bat|cmd))(?: |$)/i),
  /\s\/(?:[a-z](?: |$)|\w+:)/i,
];
const PREFERS_SH = [
  atStartOfStep(/(?:test|true|false|env|sh|bash|xargs|sleep|mkdir -p)(?: |$)/),
  atStartOfStep(/(?:cat|grep|sed|awk|wc|ls|rm|cp|mv|diff|head|tail)(?: |$)/),
  // Not `**`: sh reads it as `*`, where a program that is handed the pattern looks in every folder.
  /^(?!.*\*\*).*\*/,
];

export function dialectOf(command: string): Dialect {
  const text = command.trim();
  const steps = text.replace(POWERSHELL, 'powershell').replace(ECHOED, 'text');
  const withoutSingleQuoted = steps.replace(QUOTED, (quoted) =>
    quoted[0] === "'" ? "''" : quoted,
  );
  const unquoted = withoutSingleQuoted.replace(QUOTED, (quoted) => quoted[0]!.repeat(2));
  const shows = (signs: RegExp[], where = unquoted): boolean =>
    signs.some((sign) => sign.test(where));

  const isCmd = CMD_VARIABLE.test(withoutSingleQuoted) || shows(CMD_SIGNS);
  const isSh =
    text.includes('\n') ||
    SH_EXPANSION.test(withoutSingleQuoted) ||
    shows(SH_SIGNS, unquoted.replace(LIST, ''));
  if (isCmd) return isSh ? 'mixed' : 'cmd';
  if (isSh) return 'sh';
  const prefersSh = shows(PREFERS_SH) || text.search(ECHOED) >= 0;
  return prefersSh && !shows(NEEDS_CMD) ? 'rather-sh' : 'either';
}
