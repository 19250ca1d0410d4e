// What a shell command plainly writes. A hint for telling whose a change is, so it prefers
// missing a write to inventing one.
import type { GitMove, Step } from '../contract/agent.ts';
import { isWrapper } from './command-wrappers.ts';
import { gitMovesOf } from './git-moves.ts';
import { filesWrittenByPython } from './inline-python.ts';
import { bashOf } from './powershell-as-bash.ts';
import { programWrites, type Rename } from './program-writes.ts';
import { filesPrintedBy, onlyReads } from './reading-programs.ts';
import { type Folder, type ProgramRun, resolveIn, walkShell } from './shell-walk.ts';
import { filesWrittenByTool } from './tool-writes.ts';

export interface ShellWrites {
  /** Absolute paths. One that ends with a slash stands for all that is in it. */
  files: string[];
  /** The files that a formatter or a package manager changes without replacing their content. */
  amends: string[];
  /** The files that it prints, as `cat` does. */
  reads: string[];
  /** The command discards uncommitted work without naming files, as `git stash` does. */
  discards: boolean;
  /** The discarded work is gone for good, as after `git reset --hard`. */
  wipes: boolean;
  /** Those of `files` that git puts back as they were committed. */
  reverted: string[];
  renames: Rename[];
  /** The command makes or rewrites commits. */
  commits: boolean;
  /** The command may write more than `files`. False only if each of its programs just reads. */
  mayWrite: boolean;
  moves: GitMove[];
  /** The command leaves a process running. */
  lingers: boolean;
}

/** These are no files, though on Windows they would resolve to one on the current drive. */
const DEVICE = /^\/dev\/(?:null|stdout|stderr|tty)$/;
const MOST_REMEMBERED = 100;

/** An agent runs the same few commands again and again. */
const remembered = new Map<string, { cwd: string; writes: ShellWrites }>();

export function shellWrites(script: string, cwd: string, shell?: Step['shell']): ShellWrites {
  const command = bashOf({ input: script, shell });
  const known = remembered.get(command);
  const writes = known?.cwd === cwd ? known.writes : findWrites(command, cwd);
  if (remembered.size === MOST_REMEMBERED) remembered.clear();
  remembered.set(command, { cwd, writes });
  return { ...writes, files: [...writes.files] };
}

function findWrites(command: string, cwd: string): ShellWrites {
  const writes: ShellWrites = {
    files: [],
    amends: [],
    reads: [],
    discards: false,
    wipes: false,
    reverted: [],
    renames: [],
    commits: false,
    mayWrite: false,
    moves: [],
    lingers: false,
  };
  walkShell(command, cwd, {
    onProgram: (run) => noteProgram(writes, run),
    onOutputTo: (name, folder) => noteOutput(writes, name, folder),
    onBackground: () => (writes.lingers = true),
    onUnread: () => (writes.mayWrite = true),
  });
  return writes;
}

function noteProgram(writes: ShellWrites, run: ProgramRun): void {
  const { program, words, input } = run;
  if (!onlyReads(program, words)) {
    writes.mayWrite = true;
    writes.moves.push(...gitMovesOf(program, words));
  }
  if (isWrapper(program)) return;
  const found = programWrites(program, words);
  const { enters = [], reverted = [], discards = false, commits = false } = found;
  const folder = enters.reduce(resolveIn, run.folder);
  const locate = (name: string): string | string[] => located(folder, name) ?? [];
  const written = [...found.files, ...filesWrittenByPython(program, words, input)];
  writes.files.push(...written.flatMap(locate));
  writes.reverted.push(...reverted.flatMap(locate));
  for (const names of found.renames ?? []) {
    const [from, to] = names.map((name) => resolveIn(folder, name));
    if (from && to) writes.renames.push([from, to]);
  }
  writes.amends.push(...filesWrittenByTool([program, ...words]).flatMap(locate));
  writes.reads.push(...filesPrintedBy(program, words).flatMap(locate));
  writes.discards ||= discards;
  writes.wipes ||= discards && !found.stashes;
  writes.commits ||= commits;
}

function noteOutput(writes: ShellWrites, name: string, folder: Folder): void {
  if (DEVICE.test(name)) return;
  const file = located(folder, name);
  if (file) writes.files.push(file);
  writes.mayWrite = true;
}

/** An absolute path, which keeps the closing slash that stands for a folder's content. */
function located(folder: Folder, name: string): string | undefined {
  const file = name && !DEVICE.test(name) ? resolveIn(folder, name) : undefined;
  return file && name.endsWith('/') ? `${file}/` : file;
}
