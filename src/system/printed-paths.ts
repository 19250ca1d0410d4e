// Paths in a check's command and output. Git's are from the root and have `/`, on every system.

const UNQUOTED_WINDOWS_PATH = /(?<=^|\s)[\w.:-]+(?:\\[\w.-]+)+(?=\s|$)/g;

/** Elsewhere than on Windows, a backslash is part of a file's name. */
export function withSlashes(file: string, platform = process.platform): string {
  return platform === 'win32' ? file.replace(/^\.\\+/, '').replace(/\\+/g, '/') : file;
}

/** For reading a command, and not for running it: sh would drop the `\` of `.venv\Scripts\pytest`. */
export function withSlashedWords(command: string, platform = process.platform): string {
  if (platform !== 'win32') return command;
  return command.replace(UNQUOTED_WINDOWS_PATH, (word) => word.replaceAll('\\', '/'));
}
