// The commands with which an agent looks around. They change neither a file nor a ref.
import { Arguments } from './command-line.ts';
import { GIT_OPTIONS } from './program-writes.ts';

const READERS = new Set(
  `[ basename cat cmp column comm cut date diff dirname du echo false file grep head hexdump jq ls
  lsof nl od printf ps pwd readlink realpath rg sleep stat tail test tr tree true type uniq wc
  which`.split(/\s+/),
);
/** Programs that only read, unless they are given one of the options beside them. */
const WRITING_OPTIONS = new Map([
  ['find', /^-(?:delete|exec|ok|fprint|fls)/],
  ['sed', /^-(?:[a-zA-Z]*i|-in-place)/],
  ['sort', /^-(?:[a-zA-Z]*o|-output)/],
]);
const GIT_READERS = new Set(
  `blame cat-file describe diff grep log ls-files ls-tree merge-base rev-list rev-parse shortlog
  show show-ref status`.split(/\s+/),
);
const GIT_LISTINGS =
  /^(?:branch(?: -(?:[arv]+|-show-current|-list|-all))*|stash (?:list|show)\b.*)$/;

export function onlyReads(program: string, words: string[]): boolean {
  if (program === 'git') {
    const { operands } = new Arguments(words, GIT_OPTIONS, 'operand');
    return GIT_READERS.has(operands[0] ?? '') || GIT_LISTINGS.test(operands.join(' '));
  }
  const writing = WRITING_OPTIONS.get(program);
  return writing ? !words.some((word) => writing.test(word)) : READERS.has(program);
}

/** The options that take a value, of the programs that print the files which they are given. */
const PRINTERS = new Map([
  ['cat', []],
  ['nl', ['-b', '-w', '-s', '-v']],
  ['head', ['-n', '-c']],
  ['tail', ['-n', '-c']],
  ['sed', ['-e', '-f']],
]);

export function filesPrintedBy(program: string, words: string[]): string[] {
  if (!PRINTERS.has(program) || !onlyReads(program, words)) return [];
  const args = new Arguments(words, PRINTERS.get(program));
  const startsWithScript = program === 'sed' && !args.has('-e', '-f');
  return args.operands.slice(startsWithScript ? 1 : 0).filter((name) => name !== '-');
}
