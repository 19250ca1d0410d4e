// Where a test runner, linter or type checker keeps its settings.
import type { Trail } from './trail.ts';

export interface Tool {
  /** Its name, with no folder or ending: `tsc` also stands for `node lib/tsc.js`. */
  program: RegExp;
  /** Absent for a tool that can do either, as `cargo` can. */
  purpose?: 'tests' | 'analysis';
  /** The names of the files that hold only its settings. */
  files?: RegExp;
  /** Its settings in a shared file such as `pyproject.toml`, picked out by a pattern or a function. */
  sections?: [file: RegExp, parts: RegExp | ((text: string) => unknown)][];
  /** The tool also reads settings in the folders below the one that it runs in. */
  nests?: boolean;
  /** The flags that name a file of settings in place of the usual ones. Default: `--config`. */
  configFlags?: string[];
  /** For settings that include others, as `tsconfig.json` does. Gets a flag's path, or else the folder. */
  followSettings?(path: string, trail: Trail): Promise<void>;
}

export const USUAL_CONFIG_FLAGS = ['-c', '--config'];

/** Matches each whole line that has a match for a pattern, such as `skipTests|excludeTests`. */
export function linesWith(words: string): RegExp {
  return new RegExp(`^.*(?:${words}).*$`, 'gm');
}
