import { suggest } from '../text/suggest.ts';
import { VERSION, print, usageError, type Command } from './command.ts';

/** Each is loaded only when it is run. */
const COMMANDS = new Map<string, { summary: string; load: () => Promise<Command> }>([
  [
    'begin',
    {
      summary: 'Record a dispatch, and print its id',
      load: async () => (await import('./begin.ts')).beginCommand,
    },
  ],
  [
    'check',
    {
      summary: 'Grade a return, as check-dispatch-artifact does',
      load: async () => (await import('./check.ts')).checkCommand,
    },
  ],
  [
    'init',
    {
      summary: "Write a config with the project's checks",
      load: async () => (await import('./init.ts')).initCommand,
    },
  ],
]);

const help = `Checks a subagent's report against the disk.

Usage: returnslip COMMAND [options]

${[...COMMANDS].map(([name, { summary }]) => `  ${name.padEnd(12)}${summary}`).join('\n')}

Each command has its own --help. --version prints the version.

Example:
  id=$(returnslip begin)                         # then let the agent work
  returnslip check return.md --dispatch "$id"`;

export const returnslipCommand: Command = async ([name, ...args]) => {
  if (name === undefined) throw usageError(`name a command: ${[...COMMANDS.keys()].join(', ')}.`);
  if (['--help', '-h', 'help'].includes(name)) return print(help);
  if (name === '--version') return print(VERSION);
  const command = COMMANDS.get(name);
  if (!command) throw usageError(`unknown command ${name}. ${suggest(name, [...COMMANDS.keys()])}`);
  return (await command.load())(args);
};
