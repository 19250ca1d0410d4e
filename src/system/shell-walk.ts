// Follows a shell command in order, to tell which programs it runs, and in which folders.
import path from 'node:path';
import { forEachChild } from 'unbash';
import type { AndOr, Command, If, Pipeline, Redirect, SyntaxNode } from 'unbash';
import { Arguments, isKnown, valueOf } from './command-line.ts';
import { isWrapper, unwrap } from './command-wrappers.ts';
import { withDrive } from './paths.ts';
import { parseCommand } from './shell-syntax.ts';

/** Where the shell is, or nothing if that cannot be known. */
export type Folder = string | undefined;

export interface ProgramRun {
  program: string;
  words: string[];
  folder: Folder;
  /** The text of its here-document, or what an `echo` pipes into it. */
  input: string;
}

export interface ShellListener {
  /** A wrapper such as `sudo` is told of first, and then the program that it runs. */
  onProgram(run: ProgramRun): void;
  onOutputTo(name: string, folder: Folder): void;
  onBackground(): void;
  /** A part of the command was not followed, and may do anything. */
  onUnread(): void;
}

const SYSTEM_FOLDER = /^(?:\/usr(?:\/local)?)?\/bin\//;
const WRITING_REDIRECTS = ['>', '>>', '>|', '&>', '&>>'];
/** Each prefix or `bash -c` reads the rest of the command again. */
const MOST_WRAPPERS = 8;

export function walkShell(command: string, cwd: string, listener: ShellListener): void {
  try {
    new Walker(listener).script(command, cwd);
  } catch {
    // Some nestings overflow the parser's stack. What was seen until then still holds.
    listener.onUnread();
  }
}

/** A method takes the folder before a node, and gives the one after. */
class Walker {
  readonly #listener: ShellListener;
  readonly #functions = new Set<string>();
  #wrappers = 0;
  /** Counted, since a `cd` from one unknown folder to another shows in no other way. */
  #folderChanges = 0;
  /** The text that is piped into the next command, as by `echo a.js | xargs rm`. */
  #input = '';

  constructor(listener: ShellListener) {
    this.#listener = listener;
  }

  script(text: string, folder: Folder): void {
    const script = parseCommand(text);
    // A command that is long, or does not parse, is read only in part.
    if (!script || script.end < text.trimEnd().length) this.#listener.onUnread();
    if (script) this.#walk(script, folder);
  }

  #walk(node: SyntaxNode, folder: Folder): Folder {
    switch (node.type) {
      case 'Command':
        return this.#command(node, folder);
      case 'Redirect':
        if (node.target && opensForWriting(node)) {
          this.#listener.onOutputTo(valueOf(node.target), folder);
        }
        return this.#inSubshells(node, folder);
      case 'Redirected':
        for (const redirect of node.redirects) this.#walk(redirect, folder);
        return this.#walk(node.command, folder);
      case 'Function':
        this.#functions.add(node.name.value);
        return folder;
      case 'Script':
        if (!node.errors?.length) return this.#inOrder(node, folder);
        this.#listener.onUnread();
        return folder;
      case 'Statement':
        if (!node.background) return this.#inOrder(node, folder);
        this.#listener.onBackground();
        return this.#inSubshells(node, folder);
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
      this.#listener.onUnread();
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
      return target && !/^(?:-|\+\d+)$/.test(target) ? resolveIn(folder, target) : undefined;
    }
    this.#listener.onProgram({ program, words, folder, input });
    if (!isWrapper(program) || this.#wrappers === MOST_WRAPPERS) return folder;
    this.#wrappers++;
    const after = this.#runWrapped(program, words, folder, input);
    this.#wrappers--;
    return after;
  }

  #runWrapped(program: string, words: string[], folder: Folder, input: string): Folder {
    const wrapped = unwrap(program, words, input);
    if (!wrapped) return folder;
    if ('script' in wrapped) {
      this.script(wrapped.script, folder);
      return folder;
    }
    const after = this.#run(wrapped.words, wrapped.enters.reduce(resolveIn, folder), input);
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

export function resolveIn(folder: Folder, name: string): string | undefined {
  if (!isKnown(name)) return undefined;
  const native = withDrive(name);
  if (folder === undefined && !path.isAbsolute(native)) return undefined;
  return path.resolve(folder ?? '', native);
}
