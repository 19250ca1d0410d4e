// Which shell runs a command from the user's config, and how that shell is started.
import { withFilesAs } from '../contract/placeholder.ts';
import type { ProcessJob } from './process.ts';
import { dialectOf } from './shell-dialect.ts';
import { findWindowsSh } from './windows-sh.ts';

export type ShellName = 'sh' | 'cmd';

export interface ShellCommand {
  command: string;
  /** Without it, the command's syntax decides. */
  shell?: ShellName;
  /** The paths that `{files}` stands for, with `/`. The shell never reads them as code. */
  files?: string[];
  /** Other arguments in their place, which are passed as they are. */
  words?: string[];
}

export interface ShellSystem {
  platform: NodeJS.Platform;
  findSh: () => string | undefined;
}

export interface ShellStart extends Pick<ProcessJob, 'command' | 'env'> {
  shell: ShellName;
}

export type ShellChoice = ShellStart | { refusal: string };

const THIS_SYSTEM: ShellSystem = { platform: process.platform, findSh: findWindowsSh };

/** Of 8,191 and 32,767 characters, some go to the shell's own path and options. */
const LONGEST_FOR_CMD = 8000;
const LONGEST_ON_WINDOWS = 32_000;
/** A pipe or a `call` reads an argument a second time, and would then expand `%NAME%`. */
const UNSAFE_FOR_CMD = /["\r\n]|%[A-Za-z_]\w*[%:]/;

export function chooseShell(given: ShellCommand, system = THIS_SYSTEM): ShellChoice {
  if (system.platform === 'win32') return chooseOnWindows(given, system);
  const { command, shell, files, words = files } = given;
  if (shell === 'cmd') return { refusal: 'it has shell: cmd, and only Windows has cmd.exe' };
  if (!words) return { shell: 'sh', command };
  return { shell: 'sh', command: ['/bin/sh', '-c', withFilesAs(command, '"$@"'), 'sh', ...words] };
}

function chooseOnWindows(given: ShellCommand, { findSh }: ShellSystem): ShellChoice {
  const dialect = given.shell ?? dialectOf(given.command);
  if (dialect === 'mixed') {
    return {
      refusal:
        'it mixes the syntax of sh and cmd.exe. Write it for one of them, or give the check a shell',
    };
  }
  if (dialect === 'cmd') return inCmd(given);
  const forCmd = inCmd(given);
  // Only cmd.exe finds `gradlew` in the current folder, and passes `/p:Name` on unchanged.
  if (dialect === 'either' && 'shell' in forCmd) return forCmd;
  const sh = findSh();
  if (sh) return inWindowsSh(sh, given);
  return dialect === 'sh'
    ? { refusal: 'it is written for sh, and none was found. Install Git for Windows' }
    : forCmd;
}

/** cmd.exe has no arguments to hand on, so each goes in a variable. */
function inCmd({ command, files, words }: ShellCommand): ShellChoice {
  const line = command.trim();
  const args = words ?? files?.map((file) => file.replaceAll('/', '\\'));
  if (/[\r\n]/.test(line)) {
    return { refusal: 'cmd.exe would run only its first line. Join the lines with &&' };
  }
  if (args?.some((word) => UNSAFE_FOR_CMD.test(word))) {
    return { refusal: 'cmd.exe may change an argument that has a quote, %NAME% or a line break' };
  }
  const variables = (args ?? []).map((word, at) => [`RETURNSLIP_FILE_${at}`, word] as const);
  const filledWith = (texts: string[]): string =>
    args ? withFilesAs(line, texts.map((text) => `"${text}"`).join(' ')) : line;
  const typed = filledWith(variables.map(([name]) => `%${name}%`));
  if (Math.max(typed.length, filledWith(args ?? []).length) > LONGEST_FOR_CMD) {
    return { refusal: tooLong('cmd.exe', LONGEST_FOR_CMD) };
  }
  return { shell: 'cmd', command: typed, env: Object.fromEntries(variables) };
}

/** This sh expands globs and quotes in its own command line, so the script goes in a variable. */
function inWindowsSh(sh: string, { command, files, words = files }: ShellCommand): ShellChoice {
  const quoted = (words ?? []).map((word) => `'${word.replaceAll("'", `'\\''`)}'`);
  const body = words ? withFilesAs(command, '"$@"') : command;
  const script = `unset RETURNSLIP_SCRIPT; set -- ${quoted.join(' ')}; ${body}`;
  if (script.length > LONGEST_ON_WINDOWS) {
    return { refusal: tooLong('Windows', LONGEST_ON_WINDOWS) };
  }
  return {
    shell: 'sh',
    command: [sh, '-c', 'eval "${RETURNSLIP_SCRIPT:?}"'],
    env: { RETURNSLIP_SCRIPT: script },
  };
}

function tooLong(reader: string, limit: number): string {
  return `with its arguments it has over ${limit} characters, which is too long for ${reader}`;
}
