import { spawn } from 'node:child_process';
import { ReturnslipError, errnoOf } from '../contract/errors.ts';
import { childEnvironment } from '../system/environment.ts';
import { LineSplitter } from '../text/lines.ts';

/** Settings that every git command gets, whatever the user's config says. */
const PINNED = [
  // Otherwise `status` refreshes the index, and its lock makes the user's `git add` fail.
  '--no-optional-locks',
  // With other values, these settings let git overlook a file that did change.
  ...['-c', 'core.fsmonitor=false', '-c', 'core.trustctime=true', '-c', 'core.checkStat=default'],
  // A flag would not reach the `status` that git runs in a submodule.
  ...['-c', 'status.showUntrackedFiles=normal'],
  ...['-c', 'i18n.logOutputEncoding=UTF-8'],
  // With `safecrlf`, hashing a file of mixed line endings is an error.
  ...['-c', 'core.safecrlf=false'],
  // A split index of ours would leave its shared half in the user's `.git`.
  ...['-c', 'core.splitIndex=false'],
  ...['-c', 'core.quotePath=false', '-c', 'log.showSignature=false', '-c', 'color.ui=false'],
];

/** `GIT_DIFF_OPTS` would outrank `-U0`. The other unset variables clash with literal pathspecs. */
const PINNED_VARIABLES = {
  LC_ALL: 'C',
  GIT_LITERAL_PATHSPECS: '1',
  GIT_DIFF_OPTS: undefined,
  GIT_GLOB_PATHSPECS: undefined,
  GIT_ICASE_PATHSPECS: undefined,
  GIT_NOGLOB_PATHSPECS: undefined,
};

const NO_HOOKS = ['-c', 'core.hooksPath=/dev/null'];

export interface GitOptions {
  /** Leaves `core.hooksPath` as the user set it, in order to ask for it. */
  usersHooks?: boolean;
  input?: string;
  env?: NodeJS.ProcessEnv;
  /** Takes the output as it comes, which is then not kept. */
  onOutput?: (chunk: Buffer) => void;
  /** Gets git's standard error, if it printed any and still exited 0. */
  onWarnings?: (stderr: string) => void;
}

export class GitError extends ReturnslipError {
  readonly stderr: string;

  constructor(command: string | undefined, stderr: string) {
    const cause = /^(?:fatal|error): (.*)/m.exec(stderr)?.[1] ?? stderr.trim().split('\n')[0];
    super('repository', `git ${command} failed: ${cause || 'no output'}`);
    this.stderr = stderr;
  }
}

/** The one place where git is run. Rejects unless it exits 0. */
export function gitBytes(cwd: string, args: string[], options: GitOptions = {}): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const child = spawn('git', [...PINNED, ...(options.usersHooks ? [] : NO_HOOKS), ...args], {
      cwd,
      env: { ...childEnvironment(), ...PINNED_VARIABLES, ...options.env },
      stdio: [options.input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
      windowsHide: true,
    });
    const output: Buffer[] = [];
    let stderr = '';
    child.stdout?.on('data', options.onOutput ?? ((chunk: Buffer) => output.push(chunk)));
    child.stderr?.on('data', (chunk: Buffer) => (stderr += chunk.toString()));
    // Git may exit before it has read everything. Its status tells why.
    child.stdin?.on('error', () => {}).end(options.input);
    child.on('error', (error) => {
      const missing = `cannot run git in ${cwd}. Check that the folder exists and git is on PATH.`;
      reject(errnoOf(error) === 'ENOENT' ? new ReturnslipError('repository', missing) : error);
    });
    child.on('close', (status) => {
      const command = args.find((word) => /^[a-z][a-z-]*$/.test(word));
      if (status !== 0) return reject(new GitError(command, stderr));
      if (stderr) options.onWarnings?.(stderr);
      resolve(Buffer.concat(output));
    });
  });
}

export async function git(cwd: string, args: string[], options?: GitOptions): Promise<string> {
  return (await gitBytes(cwd, args, options)).toString();
}

/** For questions that git answers with "no" by failing. Gives the trimmed output, or nothing. */
export async function askGit(
  cwd: string,
  args: string[],
  options?: GitOptions,
): Promise<string | undefined> {
  try {
    return (await git(cwd, args, options)).trimEnd();
  } catch (error) {
    if (error instanceof GitError) return undefined;
    throw error;
  }
}

export function records(output: string | undefined, separator: '\0' | '\n'): string[] {
  return (output ?? '').split(separator).filter(Boolean);
}

const LONGEST_LINE = 2000;

/** Streams output of any size. A long line is cut, and its length is added to tell it from others. */
export async function gitLines(
  cwd: string,
  args: string[],
  options: GitOptions,
  onLine: (line: string) => void,
): Promise<void> {
  const lines = new LineSplitter(LONGEST_LINE, (start, bytes) =>
    onLine(bytes > LONGEST_LINE ? `${start} ${bytes}` : start),
  );
  await gitBytes(cwd, args, { ...options, onOutput: (chunk) => lines.add(chunk) });
  lines.end();
}
