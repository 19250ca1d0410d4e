import { existsSync } from 'node:fs';
import { win32 as path } from 'node:path';

/**
 * The sh of Git for Windows, whose installer puts only git on PATH. `bin\sh.exe` comes first, as it
 * adds `grep` and the like to PATH and `usr\bin\sh.exe` does not. `bash.exe` on PATH may be WSL's.
 */
export function findWindowsSh(
  env: NodeJS.ProcessEnv = process.env,
  exists: (file: string) => boolean = existsSync,
): string | undefined {
  const onPath = (env.PATH ?? '')
    .split(path.delimiter)
    .map((folder) => folder.replaceAll('"', ''))
    .filter((folder) => path.isAbsolute(folder));
  // git.exe is in `cmd`, `bin` or `mingw64\bin`, or is one of Scoop's shims.
  const besideGit = onPath
    .filter((folder) => exists(path.join(folder, 'git.exe')))
    .flatMap((folder) => ['..', '../..', '../apps/git/current'].map((up) => path.join(folder, up)));
  const usual = [env.ProgramFiles, env.LOCALAPPDATA && path.join(env.LOCALAPPDATA, 'Programs')];
  const installs = [...besideGit, ...usual.flatMap((each) => (each ? path.join(each, 'Git') : []))];
  return [
    ...installs.map((install) => path.join(install, 'bin')),
    ...onPath,
    ...installs.map((install) => path.join(install, 'usr', 'bin')),
  ]
    .map((folder) => path.join(folder, 'sh.exe'))
    .find((file) => exists(file));
}
