// The files that each well-known program writes, going by its arguments.
import path from 'node:path';
import { Arguments } from './command-line.ts';

export interface ProgramWrites {
  /** As the arguments spell them. One that ends with a slash stands for all that is in it. */
  files: string[];
  /** The folders that it enters first, in turn, as with `git -C`. */
  enters?: string[];
  discards?: boolean;
  /** The discarded work goes into a stash. */
  stashes?: boolean;
  /** Those of `files` that git puts back as they were committed. */
  reverted?: string[];
  commits?: boolean;
  renames?: Rename[];
}

/** A file or a folder that `mv` moves, and one name that it may get. */
export type Rename = readonly [from: string, to: string];

const TARGET = ['-t', '--target-directory'];
const COPY_OPTIONS = [...TARGET, '-S', '--suffix'];
const INSTALL_OPTIONS = [...COPY_OPTIONS, '-m', '--mode', '-o', '--owner', '-g', '--group'];
const TOUCH_OPTIONS = ['-d', '--date', '-r', '--reference', '-t'];
const TRUNCATE_OPTIONS = ['-s', '--size', '-r', '--reference'];
const SED_SCRIPT = ['-e', '--expression', '-f', '--file'];
export const GIT_OPTIONS = ['-C', '-c', '--git-dir', '--work-tree', '--namespace'];
const NEW_BRANCH = ['-b', '-B', '--orphan'];
const GIT_ACTION_OPTIONS = new Map([
  ['checkout', [...NEW_BRANCH, '--conflict', '--pathspec-from-file']],
  ['restore', ['-s', '--source', '--conflict', '--pathspec-from-file']],
  ['rm', ['--pathspec-from-file']],
  ['clean', ['-e', '--exclude']],
  ['stash', ['-m', '--message']],
  ['commit', ['-m', '--message']],
]);
const GIT_COMMITS = ['commit', 'merge', 'rebase', 'cherry-pick', 'revert', 'am', 'pull', 'reset'];
/** A word that no branch can be called, or that ends in an extension, as `release/1.x` does not. */
const LIKE_A_PATH = /(?:^|\/)\.|\/$|[a-z]\.[a-z]\w*$/i;

export function programWrites(program: string, words: string[]): ProgramWrites {
  if (program === 'git') return gitWrites(words);
  if (program === 'mv') return moved(new Arguments(words, COPY_OPTIONS));
  return { files: filesWrittenBy(program, words) };
}

function filesWrittenBy(program: string, words: string[]): string[] {
  switch (program) {
    case 'tee':
    case 'unlink':
      return new Arguments(words).operands.map(withoutContent);
    case 'touch':
      return new Arguments(words, TOUCH_OPTIONS).operands.map(withoutContent);
    case 'truncate':
      return new Arguments(words, TRUNCATE_OPTIONS).operands.map(withoutContent);
    case 'chmod':
      return changedMode(new Arguments(words, ['--reference']));
    case 'sed':
      return editedInPlace(words);
    case 'perl':
      return editedByPerl(words);
    case 'rm':
      return new Arguments(words).operands.flatMap(withContent);
    case 'cp':
    case 'ln':
      return copied(new Arguments(words, COPY_OPTIONS));
    case 'install': {
      const args = new Arguments(words, INSTALL_OPTIONS);
      return args.has('-d', '--directory') ? [] : copied(args);
    }
    default:
      return [];
  }
}

/** A closing slash would claim a folder's content too, so `a/` becomes `a/.`. */
function withoutContent(name: string): string {
  return name.endsWith('/') ? `${name}.` : name;
}

function withContent(name: string): string[] {
  return name ? [withoutContent(name), `${name}/`] : [];
}

function changedMode(args: Arguments): string[] {
  const modeIsAnOption = args.has('--reference', '-r', '-w', '-x', '-X', '-s', '-t');
  return args.operands.slice(modeIsAnOption ? 0 : 1).map(withoutContent);
}

function editedInPlace(words: string[]): string[] {
  // The backup's suffix is glued to `-i` for GNU sed, and is the next word for BSD's.
  const withoutSuffix = words
    .filter((word, index) => !(words[index - 1] === '-i' && /^(?:\.\w+)?$/.test(word)))
    .map((word) => /^-[nrsuzE]*i/.exec(word)?.[0] ?? word);
  const args = new Arguments(withoutSuffix, [...SED_SCRIPT, '-l', '--line-length']);
  if (!args.has('-i', '--in-place')) return [];
  return args.operands.slice(args.has(...SED_SCRIPT) ? 0 : 1).map(withoutContent);
}

function editedByPerl(words: string[]): string[] {
  // All that follows `-i` in its word is the backup's suffix, and `-0` and `-l` take digits.
  const withoutSuffix = words.map((word) => /^-[\dalnpsw]*i/.exec(word)?.[0] ?? word);
  const args = new Arguments(withoutSuffix, ['-e', '-E', '-M', '-m', '-I']);
  return args.has('-i')
    ? args.operands.slice(args.has('-e', '-E') ? 0 : 1).map(withoutContent)
    : [];
}

function sourcesOf(args: Arguments): string[] {
  return args.has(...TARGET) ? args.operands : args.operands.slice(0, -1);
}

function copied(args: Arguments): string[] {
  return destinationsOf(args).map(([, to]) => to);
}

/** The last operand is a file, or a folder that gets just the sources' names. */
function destinationsOf(args: Arguments): Rename[] {
  const sources = sourcesOf(args);
  const [first] = sources;
  const target = args.valuesOf(...TARGET).at(-1) ?? args.operands.at(-1);
  if (!target || first === undefined) return [];
  if (args.has('-T', '--no-target-directory')) return [[first, withoutContent(target)]];
  const inside = sources.map((from): Rename => [from, `${target}/${path.basename(from) || '.'}`]);
  const isFolder = args.has(...TARGET) || sources.length > 1 || target.endsWith('/');
  return isFolder ? inside : [[first, target], ...inside];
}

function moved(args: Arguments): ProgramWrites {
  const files = [...copied(args), ...sourcesOf(args).flatMap(withContent)];
  return { files, renames: destinationsOf(args) };
}

function gitWrites(words: string[]): ProgramWrites {
  const git = new Arguments(words, GIT_OPTIONS, 'operand');
  const [action = '', ...rest] = git.operands;
  const args = new Arguments(rest, GIT_ACTION_OPTIONS.get(action));
  const isTrial = args.has('-n') && ['rm', 'mv', 'clean'].includes(action);
  if (isTrial || args.has('--dry-run', '--help', '-h')) return { files: [] };

  const restored = restoredBy(action, args);
  const removed = action === 'rm' && !args.has('--cached') ? args.operands : [];
  // Git expands globs and `:(magic)` itself, even in quotes.
  const named = [...restored, ...removed].filter((name) => !/^\.\/?$|^:|[*?]/.test(name));
  return {
    ...(action === 'mv' ? moved(args) : { files: named.flatMap(withContent) }),
    reverted: named.filter((name) => restored.includes(name)).flatMap(withContent),
    stashes: action === 'stash',
    enters: git.valuesOf('-C', '--work-tree'),
    discards: restored.some((name) => ['.', './', ':/'].includes(name)) || discards(action, args),
    commits: GIT_COMMITS.includes(action),
  };
}

function restoredBy(action: string, args: Arguments): string[] {
  if (action === 'restore') {
    const isUnstaging = args.has('-S', '--staged') && !args.has('-W', '--worktree');
    return isUnstaging ? [] : args.operands;
  }
  if (action !== 'checkout' || args.has(...NEW_BRANCH)) return [];
  if (args.separatorAt !== undefined) return args.operands.slice(args.separatorAt);
  // Without `--`, the first operand may be a branch.
  return args.operands.filter((name, index) => index > 0 || LIKE_A_PATH.test(name));
}

function discards(action: string, args: Arguments): boolean {
  if (action === 'reset') return args.has('--hard');
  if (action === 'stash') return !['list', 'show', 'pop', 'apply'].includes(args.operands[0] ?? '');
  const isForced = args.has('-f', '--force', '--discard-changes');
  return isForced && ['checkout', 'switch', 'clean'].includes(action);
}
