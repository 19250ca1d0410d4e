// Programs that run another command, such as `sudo rm a` and `bash -c 'rm a'`.
import { Arguments, isKnown, UNKNOWN } from './command-line.ts';

export type Wrapped =
  | { script: string }
  | {
      words: string[];
      /** The folders that the wrapper enters first, as with `env -C`. */
      enters: string[];
      /** A `cd` in it moves the calling shell, as with `builtin cd`. */
      isInSameShell: boolean;
    };

interface Prefix {
  takingValues?: string[];
  /** Options whose value is the folder to run in. */
  entering?: string[];
  /** Options with which the words that follow are not run, or not in a known folder. */
  diverting?: string[];
}

/** Programs that run the rest of their arguments as a command. */
const PREFIXES = new Map<string, Prefix>([
  ['builtin', {}],
  ['command', { diverting: ['-v', '-V'] }],
  ['env', { takingValues: ['-u', '--unset'], entering: ['-C', '--chdir'], diverting: ['-S'] }],
  ['exec', { takingValues: ['-a'] }],
  ['nice', { takingValues: ['-n', '--adjustment'] }],
  ['nohup', {}],
  [
    'xargs',
    { takingValues: ['-n', '-P', '-L', '-s'], diverting: ['-I', '-i', '-J', '-a', '-d', '-0'] },
  ],
  ['time', { takingValues: ['-f', '--format', '-o', '--output'] }],
  [
    'sudo',
    {
      takingValues: ['-u', '--user', '-g', '--group', '-p', '--prompt', '-C'],
      entering: ['-D', '--chdir'],
      diverting: ['-l', '--list', '-e', '--edit', '-i', '--login'],
    },
  ],
]);
const SHELLS = ['bash', 'sh', 'dash', 'zsh'];

export function isWrapper(program: string): boolean {
  return PREFIXES.has(program) || SHELLS.includes(program);
}

/** Nothing if the wrapper runs no command that its arguments show. `input` is piped into it. */
export function unwrap(wrapper: string, words: string[], input: string): Wrapped | undefined {
  const prefix = PREFIXES.get(wrapper);
  if (!prefix) return scriptGivenToShell(words);
  const { takingValues = [], entering = [], diverting = [] } = prefix;
  const args = new Arguments(words, [...takingValues, ...entering], 'operand');
  const afterVariables = args.operands.findIndex((word) => !/^\w+=/.test(word));
  if (afterVariables < 0 || args.has(...diverting)) return undefined;
  // `xargs` adds what it reads to the command's words.
  const added = wrapper === 'xargs' ? (input.match(/\S+/g) ?? [UNKNOWN]) : [];
  return {
    words: [...args.operands.slice(afterVariables), ...added],
    enters: args.valuesOf(...entering),
    isInSameShell: wrapper === 'builtin' || wrapper === 'command',
  };
}

function scriptGivenToShell(words: string[]): Wrapped | undefined {
  const args = new Arguments(words, ['-o', '-O', '--rcfile'], 'operand');
  const [script = ''] = args.operands;
  return args.has('-c') && !args.has('-n') && isKnown(script) ? { script } : undefined;
}
