// The parts that every command shares: flags, --help, --version, and how it fails.
import { parseArgs } from 'node:util';
import { ReturnslipError, messageOf } from '../contract/errors.ts';
import { VERSION } from '../contract/version.ts';
import { withRunnableCommands } from '../render/windows-commands.ts';
import { clip, safeJson, safeLine } from '../text/safe-text.ts';
import { suggest } from '../text/suggest.ts';

/** A flag of `strings` may be given several times. */
type FlagValues = { string: string; strings: string[]; boolean: boolean };
type FlagTypes = Record<string, keyof FlagValues>;
export type Flags<Types extends FlagTypes> = { [Name in keyof Types]?: FlagValues[Types[Name]] };

const PARSED_AS = {
  string: { type: 'string' },
  strings: { type: 'string', multiple: true },
  boolean: { type: 'boolean' },
} as const;

/** Takes its arguments, and gives the exit status. */
export type Command = (args: string[]) => Promise<number>;

interface Definition<Types extends FlagTypes> {
  help: string;
  flags: Types;
  /** How many arguments it takes besides the flags. */
  operands: number;
  run: (flags: Flags<Types>, operands: string[]) => number | Promise<number>;
}

export function defineCommand<const Types extends FlagTypes>(
  definition: Definition<Types>,
): Command {
  return async (args) => {
    const types: FlagTypes = { ...definition.flags, help: 'boolean', version: 'boolean' };
    const { flags, operands } = readArguments(args, types);
    if (flags.help) return print(definition.help);
    if (flags.version) return print(VERSION);
    if (operands.length > definition.operands) {
      throw usageError(`unexpected argument ${operands[definition.operands]}.`);
    }
    return definition.run(flags as Flags<Types>, operands);
  };
}

/** Runs a command as the process. Whatever goes wrong is one line and exit 2, never a verdict. */
export function main(command: Command): void {
  const fail = (error: unknown): void => {
    // Not `instanceof`, as each command's bundle has its own copy of the class.
    const isForeseen = (error as Error | undefined)?.name === 'ReturnslipError';
    const cause = `${isForeseen ? '' : 'failed unexpectedly: '}${messageOf(error)}`;
    warn(clip(cause, 1000));
    process.exitCode = 2;
  };
  // A process that ends before its command has finished must not exit 0.
  process.exitCode = 2;
  process.on('uncaughtException', (error: NodeJS.ErrnoException) => {
    // A reader such as `head -1` may close the pipe early. The verdict stands.
    if (error.code === 'EPIPE') return;
    fail(error);
    process.exit();
  });
  command(process.argv.slice(2)).then((status) => (process.exitCode = status), fail);
}

/** Gives 0, so that a command can end with `return print(…)`. */
export function print(text: string): 0 {
  process.stdout.write(text.endsWith('\n') ? text : `${text}\n`);
  return 0;
}

export function printJson(value: object): 0 {
  return print(safeJson({ schema_version: 1, ...value }));
}

/** Prints one line on standard error. */
export function warn(text: string): void {
  process.stderr.write(`returnslip: ${withRunnableCommands(safeLine(text))}\n`);
}

export function warnSkipped(causes: string[]): void {
  for (const cause of causes) warn(`skipped: ${cause}`);
}

export function requireId(id: string | undefined): string {
  if (id) return id;
  throw usageError('name a dispatch by its id.');
}

export function usageError(problem: string): ReturnslipError {
  return new ReturnslipError('usage', `${problem} See --help.`);
}

function readArguments(
  args: string[],
  types: FlagTypes,
): { flags: Record<string, unknown>; operands: string[] } {
  const options = Object.fromEntries(
    Object.entries(types).map(([name, type]) => [
      name,
      { ...PARSED_AS[type], ...(name === 'help' && { short: 'h' }) },
    ]),
  );
  // The errors of strict mode run to several lines and suggest nothing, so ours are made below.
  const { values, positionals, tokens } = parseArgs({ args, options, strict: false, tokens: true });
  for (const token of tokens) {
    if (token.kind !== 'option') continue;
    const { name, rawName, value } = token;
    if (!Object.hasOwn(types, name)) {
      const known = Object.keys(types).map((flag) => `--${flag}`);
      throw usageError(`unknown flag ${rawName}. ${suggest(rawName, known)}`);
    }
    if (types[name] === 'boolean' && value !== undefined) {
      throw usageError(`${rawName} takes no value.`);
    }
    const isNextFlag = !token.inlineValue && value?.startsWith('-') && value !== '-';
    if (types[name] !== 'boolean' && (!value || isNextFlag)) {
      throw usageError(`${rawName} needs a value.`);
    }
  }
  return { flags: values, operands: positionals };
}
