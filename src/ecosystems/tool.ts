// Where a test runner, linter or type checker keeps its settings.
import type { Trail } from './trail.ts';

export interface Tool {
  /** Its name, with no folder or ending: `tsc` also stands for `node lib/tsc.js`. */
  program: RegExp;
  /** Absent for a tool that does both, as `cargo` does. */
  purpose?: 'tests' | 'analysis';
  /** The names of the files that are all its own. */
  files?: RegExp;
  /** Its parts of files that have other jobs too: the text that matches, or a function's result. */
  sections?: [file: RegExp, parts: RegExp | ((text: string) => unknown)][];
  /** The tool also reads settings in the folders below the one that it runs in. */
  nests?: boolean;
  /** The flags that name a file of settings in place of the usual ones. Default: `--config`. */
  configFlags?: string[];
  /** For settings that lead on to others. Gets the path after such a flag, or else the folder. */
  followSettings?(path: string, trail: Trail): Promise<void>;
}

export const SHORT_TOO = ['-c', '--config'];

export function linesWith(words: string): RegExp {
  return new RegExp(`^.*(?:${words}).*$`, 'gm');
}
