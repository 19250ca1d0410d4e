// What a shell command plainly writes. A hint for telling whose a change is, so it prefers
// missing a write to inventing one.
import path from 'node:path';
import { forEachChild } from 'unbash';
import type { AndOr, Command, If, Pipeline, Redirect, SyntaxNode } from 'unbash';
import type { GitMove, Step } from '../contract/agent.ts';
import { Arguments, isKnown, valueOf } from './command-line.ts';
import { isWrapper, unwrap } from './command-wrappers.ts';
import { gitMovesOf } from './git-moves.ts';
import { filesWrittenByPython } from './inline-python.ts';
import { withDrive } from './paths.ts';
import { bashOf } from './powershell-as-bash.ts';
import { programWrites, type Rename } from './program-writes.ts';
import { filesWrittenByTool } from './tool-writes.ts';
import { parseCommand } from './shell-syntax.ts';
import { filesPrintedBy, onlyReads } from './reading-programs.ts';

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

/** Where the shell is, or nothing if that cannot be known. */
type Folder = string | undefined;

const SYSTEM_FOLDER = /^(?:\/usr(?:\/local)?)?\/bin\//;
/** These are no files, though on Windows they would resolve to one on the current drive. */
const DEVICE = /^\/dev\/(?:null|stdout|stderr|tty)$/;
const WRITING_REDIRECTS = ['>', '>>', '>|', '&>', '&>>'];
/** Each prefix or `bash -c` reads the rest of the command again. */
const MOST_WRAPPERS = 8;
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
  const walker = new Walker();
  try {
    walker.script(command, cwd);
  } catch {
    // Some nestings overflow the parser's stack. What was seen until then still holds.
    walker.writes.mayWrite = true;
  }
  return walker.writes;
}

/** Follows a script in order. A method takes the folder before a node, and gives the one after. */
class Walker {
  readonly writes: ShellWrites = {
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
  readonly #functions = new Set<string>();
  #wrappers = 0;
  /** Counted, since a `cd` from one unknown folder to another shows in no other way. */
  #folderChanges = 0;
  /** The text that is piped into the next command, as by `echo a.js | xargs rm`. */
  #input = '';

  script(text: string, folder: Folder): void {
    const script = parseCommand(text);
    // A command that is long, or does not parse, is read only in part.
    this.writes.mayWrite ||= !script || script.end < text.trimEnd().length;
    if (script) this.#walk(script, folder);
  }

  #walk(node: SyntaxNode, folder: Folder): Folder {
    switch (node.type) {
      case 'Command':
        return this.#command(node, folder);
      case 'Redirect':
        if (node.target && opensForWriting(node)) this.#noteOutput(valueOf(node.target), folder);
        return this.#inSubshells(node, folder);
      case 'Redirected':
        for (const redirect of node.redirects) this.#walk(redirect, folder);
        return this.#walk(node.command, folder);
      case 'Function':
        this.#functions.add(node.name.value);
        return folder;
      case 'Script':
        this.writes.mayWrite ||= Boolean(node.errors?.length);
        return node.errors?.length ? folder : this.#inOrder(node, folder);
      case 'Statement':
        this.writes.lingers ||= Boolean(node.background);
        return node.background ? this.#inSubshells(node, folder) : this.#inOrder(node, folder);
      case 'Pipeline':
        return node.commands.length > 1
          ? this.#pipeline(node, folder)
          : this.#inOrder(node, folder);
      case 'CompoundList':
      case 'BraceGroup':
      case 'CaseItem':
        return this.#inOrder(node, folder);
      case 'AndOr':
        return this.#andOr(node, folder);
      case 'If':
        return this.#if(node, folder);
      case 'Case':
        this.#walk(node.word, folder);
        return ifUnmoved(folder, ...node.items.map((item) => this.#walk(item, folder)));
      case 'For':
      case 'ArithmeticFor':
      case 'Select':
      case 'While':
        return ifUnmoved(folder, this.#inOrder(node, folder));
      default:
        return this.#inSubshells(node, folder);
    }
  }

  #inOrder(node: SyntaxNode, start: Folder): Folder {
    let folder = start;
    forEachChild(node, (child) => {
      folder = this.#walk(child, folder);
    });
    return folder;
  }

  #inSubshells(node: SyntaxNode, folder: Folder): Folder {
    forEachChild(node, (child) => this.#walk(child, folder));
    return folder;
  }

  #pipeline({ commands }: Pipeline, folder: Folder): Folder {
    for (const [index, command] of commands.entries()) {
      this.#input = echoedBy(commands[index - 1]);
      this.#walk(command, folder);
    }
    return folder;
  }

  /** Commands are taken to succeed. What follows `||` runs if one did not, which may be a `cd`. */
  #andOr({ commands, operators }: AndOr, start: Folder): Folder {
    let [previous, folder] = [start, start];
    for (const [index, command] of commands.entries()) {
      if (operators[index - 1] === '||') {
        const onFailure = ifUnmoved(folder, previous);
        const changesBefore = this.#folderChanges;
        this.#walk(command, onFailure);
        if (this.#folderChanges > changesBefore) folder = undefined;
      } else [previous, folder] = [folder, this.#walk(command, folder)];
    }
    return folder;
  }

  #if(node: If, start: Folder): Folder {
    let folder = start;
    const ends: Folder[] = [];
    for (const { clause, then } of [node, ...node.elif]) {
      const onSuccess = this.#walk(clause, folder);
      ends.push(this.#walk(then, onSuccess));
      folder = ifUnmoved(folder, onSuccess);
    }
    return ifUnmoved(node.else ? this.#walk(node.else, folder) : folder, ...ends);
  }

  #command(node: Command, folder: Folder): Folder {
    const piped = this.#input;
    this.#input = '';
    // Its redirections, and the substitutions in its words.
    this.#inSubshells(node, folder);
    if (!node.name) return folder;
    // A function may hold a `cd`, and may have a program's name.
    if (this.#functions.has(node.name.value)) {
      this.writes.mayWrite = true;
      return undefined;
    }
    const words = node.args.filter((word) => word.type === 'Word');
    return this.#run([node.name, ...words].map(valueOf), folder, hereDocumentOf(node) ?? piped);
  }

  #run([name = '', ...words]: string[], folder: Folder, input = ''): Folder {
    const program = name.replace(SYSTEM_FOLDER, '');
    if (/^(?:cd|pushd|popd|(?:set|push|pop)-location)$/i.test(program)) {
      this.#folderChanges++;
      const [target] = new Arguments(words).operands;
      return target && !/^(?:-|\+\d+)$/.test(target) ? resolve(folder, target) : undefined;
    }
    if (!onlyReads(program, words)) {
      this.writes.mayWrite = true;
      this.writes.moves.push(...gitMovesOf(program, words));
    }
    if (isWrapper(program)) {
      if (this.#wrappers === MOST_WRAPPERS) return folder;
      this.#wrappers++;
      const after = this.#runWrapped(program, words, folder, input);
      this.#wrappers--;
      return after;
    }
    this.#notePlainProgram(program, words, folder, input);
    return folder;
  }

  #notePlainProgram(program: string, words: string[], start: Folder, input: string): void {
    const { writes } = this;
    const found = programWrites(program, words);
    const { enters = [], reverted = [], discards = false, commits = false } = found;
    const folder = enters.reduce(resolve, start);
    const locate = (name: string): string | string[] => located(folder, name) ?? [];
    const written = [...found.files, ...filesWrittenByPython(program, words, input)];
    writes.files.push(...written.flatMap(locate));
    writes.reverted.push(...reverted.flatMap(locate));
    for (const names of found.renames ?? []) {
      const [from, to] = names.map((name) => resolve(folder, name));
      if (from && to) writes.renames.push([from, to]);
    }
    writes.amends.push(...filesWrittenByTool([program, ...words]).flatMap(locate));
    writes.reads.push(...filesPrintedBy(program, words).flatMap(locate));
    writes.discards ||= discards;
    writes.wipes ||= discards && !found.stashes;
    writes.commits ||= commits;
  }

  #noteOutput(name: string, folder: Folder): void {
    if (DEVICE.test(name)) return;
    const file = located(folder, name);
    if (file) this.writes.files.push(file);
    this.writes.mayWrite = true;
  }

  #runWrapped(program: string, words: string[], folder: Folder, input: string): Folder {
    const wrapped = unwrap(program, words, input);
    if (!wrapped) return folder;
    if ('script' in wrapped) {
      this.script(wrapped.script, folder);
      return folder;
    }
    const after = this.#run(wrapped.words, wrapped.enters.reduce(resolve, folder), input);
    return wrapped.isInSameShell ? after : folder;
  }
}

/** The words that `echo a b` or `ls a b` passes down a pipe. */
function echoedBy(node?: SyntaxNode): string {
  if (node?.type !== 'Command' || !['echo', 'ls'].includes(node.name?.value ?? '')) return '';
  const words = node.args.filter((word) => word.type === 'Word').map(valueOf);
  return words.some((word) => word.startsWith('-')) ? '' : words.join(' ');
}

function hereDocumentOf(node: Command): string | undefined {
  let text: string | undefined;
  forEachChild(node, (child) => {
    if (child.type === 'HereDoc') text = child.body.text;
  });
  return text;
}

/** `>&2` and `>&-` copy or close a descriptor, but `>&log` writes a file. */
function opensForWriting({ operator, descriptor, target }: Redirect): boolean {
  if (operator === '>&') return !descriptor && !/^\d*-?$/.test(target?.value ?? '');
  return WRITING_REDIRECTS.includes(operator);
}

/** After code that may or may not run, the folder is known only if every way leads to it. */
function ifUnmoved(folder: Folder, ...others: Folder[]): Folder {
  return others.every((other) => other === folder) ? folder : undefined;
}

/** An absolute path, which keeps the closing slash that stands for a folder's content. */
function located(folder: Folder, name: string): string | undefined {
  const file = name && !DEVICE.test(name) ? resolve(folder, name) : undefined;
  return file && name.endsWith('/') ? `${file}/` : file;
}

function resolve(folder: Folder, name: string): string | undefined {
  if (!isKnown(name)) return undefined;
  const native = withDrive(name);
  if (folder === undefined && !path.isAbsolute(native)) return undefined;
  return path.resolve(folder ?? '', native);
}
