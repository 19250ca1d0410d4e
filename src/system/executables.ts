// How programs on disk differ between Windows and other systems.
import { existsSync, type Stats } from 'node:fs';
import path from 'node:path';

/** Where pip puts a program, from the top of a virtual environment. */
export function installedPathOf(program: string, platform = process.platform): string {
  return platform === 'win32' ? `Scripts/${program}.exe` : `bin/${program}`;
}

/** Windows has no permission to execute, so git there runs any file as a hook. */
export function mayExecute({ mode }: Pick<Stats, 'mode'>, platform = process.platform): boolean {
  return platform === 'win32' || (mode & 0o100) !== 0;
}

/** Whether a shell would find a program by its bare name. */
export function isOnPath(program: string): boolean {
  const endings = process.platform === 'win32' ? ['.exe', '.cmd', '.bat'] : [''];
  return (process.env.PATH ?? '')
    .split(path.delimiter)
    .some((folder) => endings.some((ending) => existsSync(path.join(folder, program + ending))));
}

/** Only on Windows can PowerShell be counted on, so only there do hosts offer it to an agent. */
export function hasPowerShell(platform: NodeJS.Platform): boolean {
  return platform === 'win32';
}
