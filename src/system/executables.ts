// How programs on disk differ between Windows and other systems.
import type { Stats } from 'node:fs';

/** Where pip puts a program, from the top of a virtual environment. */
export function installedPathOf(program: string, platform = process.platform): string {
  return platform === 'win32' ? `Scripts/${program}.exe` : `bin/${program}`;
}

/** Windows has no permission to execute, so git there runs any file as a hook. */
export function mayExecute({ mode }: Pick<Stats, 'mode'>, platform = process.platform): boolean {
  return platform === 'win32' || (mode & 0o100) !== 0;
}
