// An agent's command is shown to its parent and stored. A credential that was typed into it may be
// in no environment or file, where `text/redact.ts` would find it, so its place has to give it away.

/** `--token`, `--api-key`, `--dbPassword` or `-Dauth.secret`, but not `--passWithNoTests`. */
const OPTION = String.raw`-[\w.-]*(?:key|token|secret|pass(?:word|wd|phrase)?|pwd|auth|credentials?)`;
const SECRET_OPTION = new RegExp(`^${OPTION}$`, 'i');
/** The option and its value in one word, as in `--token=x` or `sh -c "npm test --token x"`. */
const OPTION_WITH_VALUE = new RegExp(String.raw`((?:^|\s)${OPTION}[= ]).+`, 'is');
/** `TOKEN=x`, and an address, which may hold a password. */
const VARIABLE_OR_ADDRESS = /(\b[A-Z][A-Z\d_]*=|:\/\/).+/s;

/** Some simple commands as one line, with `…` for each value that may be a credential. */
export function shownCommand(programs: string[][]): string {
  return programs.map((words) => withoutSecrets(words).join(' ')).join('; ');
}

function withoutSecrets(words: string[]): string[] {
  return words.map((word, at) =>
    SECRET_OPTION.test(words[at - 1] ?? '')
      ? '…'
      : word.replace(OPTION_WITH_VALUE, '$1…').replace(VARIABLE_OR_ADDRESS, '$1…'),
  );
}
