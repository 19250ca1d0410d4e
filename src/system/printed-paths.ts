// Paths in a check's command and output. Git's are from the root and have `/`, on every system.

const UNQUOTED_WINDOWS_PATH = /(?<=^|\s)[\w.:-]+(?:\\[\w.-]+)+(?=\s|$)/g;

/** Elsewhere than on Windows, a backslash is part of a file's name. */
export function withSlashes(file: string, platform = process.platform): string {
  if (platform !== 'win32') return file;
  // TAP doubles each backslash. Only `\\server\share` really starts with two.
  return file
    .replace(/^\.\\+/, '')
    .replace(/^\\{2,}/, '//')
    .replace(/\\+/g, '/');
}

/** For reading a command, and not for running it: sh would drop the `\` of `.venv\Scripts\pytest`. */
export function withSlashedWords(command: string, platform = process.platform): string {
  if (platform !== 'win32') return command;
  return command.replace(UNQUOTED_WINDOWS_PATH, (word) => word.replaceAll('\\', '/'));
}

/** A global pattern for a folder at the start of a printed path, with the separator after it. */
export function printedFolderPattern(folder: string, platform = process.platform): RegExp {
  if (platform !== 'win32') return new RegExp(literal(`${folder}/`), 'g');
  const [drive = '', ...names] = folder.split(/[\\/]+/);
  // `C:`, the `/C:` of a `file:///C:/shop`, or the `/c` of Git's sh.
  const start = /^[a-z]:$/i.test(drive) ? `(?:(?<=file://)/)?${drive}|/${drive[0]}` : drive;
  const steps = [`(?:${start})`, ...names.filter(Boolean).map(literal), ''];
  // TAP and JSON double each backslash, and vitest prints `/`.
  return new RegExp(steps.join('[\\\\/]{1,4}'), 'gi');
}

function literal(text: string): string {
  return text.replace(/\W/g, '\\$&');
}
