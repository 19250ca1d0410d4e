// Where a test runner, linter or type checker keeps its settings.

export interface Tool {
  program: RegExp;
  /** The names of the files that are all its own. */
  files?: RegExp;
  /** Its key in `package.json`. */
  key?: string;
  /** Its parts of files that have other jobs too. */
  sections?: [file: RegExp, parts: RegExp][];
  /** It also reads settings in the folders below the one that it runs in. */
  nests?: boolean;
  /** The flags that name a file of settings in place of the usual ones. Default: `--config`. */
  configFlags?: string[];
}

export const SHORT_TOO = ['-c', '--config'];

export function linesWith(words: string): RegExp {
  return new RegExp(`^.*(?:${words}).*$`, 'gm');
}
