// Knows `.env` files by name, and reads them. In Node 20, `util.parseEnv` loses the variable that
// follows a line such as `set -a`, or one of only spaces.

const NAME = /(?:^|\/)\.env[^/]*$|\.env$|(?:^|\/)\.dev\.vars$/;

const START = String.raw`^\uFEFF?[ \t]*(?:export[ \t]+)?([\w.-]+)(?:[ \t]*=|:[ \t])[ \t]*`;
/** It may have several lines, and only a comment may follow it. */
const QUOTED = /(?:"((?:[^"\\]|\\[^])*)"|'([^']*)'|`([^`]*)`)(?=[ \t;]*(?:#|$))/.source;
const SETTING = new RegExp(`${START}(?:${QUOTED}|(.*))`, 'gm');

export function isDotenv(file: string): boolean {
  return NAME.test(file);
}

/** Where a file sets a variable twice, the last counts. */
export function readDotenv(text: string): [name: string, value: string][] {
  const settings = [...text.replace(/\r\n?/g, '\n').matchAll(SETTING)].map(
    ([, name, double, single, backticks, bare]): [string, string] => [
      name!,
      double?.replaceAll('\\n', '\n') ?? single ?? backticks ?? withoutComment(bare!),
    ],
  );
  return [...new Map(settings)];
}

export function withoutVariables(text: string, names: string[]): string {
  return text.replace(SETTING, (setting, name: string) => (names.includes(name) ? '' : setting));
}

/** As in a shell, a `#` inside a word starts none. */
function withoutComment(value: string): string {
  return value.replace(/(?:^|\s)#.*/, '').trim();
}
