// Knows `.env` files by name, and reads them. In Node 20, `util.parseEnv` loses the variable that
// follows a line such as `set -a`, or one of only spaces. The `dotenv` package cuts a value at any
// `#`. Neither can take a variable out of a file and leave the rest as it is.

const NAME = /(?:^|\/)\.env[^/]*$|\.env$|(?:^|\/)\.(?:flaskenv|dev\.vars)$/;

const START = String.raw`^\uFEFF?[ \t]*(?:export[ \t]+)?([\w.-]+)(?:[ \t]*=|:[ \t])[ \t]*`;
/** A quoted value may have several lines, and only a comment may follow it. */
const QUOTED = /(?:"((?:[^"\\]|\\[^])*)"|'([^']*)'|`([^`]*)`)(?=[ \t;]*(?:#|$))/.source;
const SETTING = new RegExp(`${START}(?:${QUOTED}|(.*))`, 'gm');
const REFERENCE = /\$(?:(\w+)|\{(\w+)(?::?[-=]([^{}]*))?\})/g;

export function isDotenv(file: string): boolean {
  return NAME.test(file);
}

/**
 * Where a file sets a variable twice, the last counts. With `env`, references such as `$NAME` and
 * `${NAME:-default}` are filled in. One to an unknown name stays, as it may be part of a password.
 */
export function readDotenv(text: string, env?: NodeJS.ProcessEnv): [name: string, value: string][] {
  const values = new Map<string, string>();
  const fill = (reference: string, bare?: string, braced = '', fallback?: string): string =>
    values.get(bare ?? braced) ?? env?.[bare ?? braced] ?? fallback ?? reference;
  const settings = text.replace(/\r\n?/g, '\n').matchAll(SETTING);
  for (const [, name, double, single, backticks, bare] of settings) {
    const value = double?.replaceAll('\\n', '\n') ?? single ?? backticks ?? withoutComment(bare!);
    values.set(name!, env && single === undefined ? value.replace(REFERENCE, fill) : value);
  }
  return [...values];
}

export function withoutVariables(text: string, names: string[]): string {
  return text.replace(SETTING, (setting, name: string) => (names.includes(name) ? '' : setting));
}

/** As in a shell, a `#` inside a word starts no comment. */
function withoutComment(value: string): string {
  return value.replace(/(?:^|\s)#.*/, '').trim();
}
