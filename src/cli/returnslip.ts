import { suggest } from '../text/suggest.ts';
import { VERSION, print, usageError, type Command } from './command.ts';

type Listing = [summary: string, load: () => Promise<Command>];

const own = ({ command }: { command: Command }): Command => command;
const records = (name: `${'list' | 'show' | 'dismiss' | 'prune'}Command`) => async () =>
  (await import('./records.ts'))[name];

/** Each is loaded only when it is run. `hook` never gets this far: bin/hook.cjs has it. */
const COMMANDS = new Map<string, Listing>([
  ['init', ["Write a config with the project's checks", () => import('./init.ts').then(own)]],
  ['begin', ['Record a dispatch, and print its id', () => import('./begin.ts').then(own)]],
  [
    'check',
    ['Grade a return, as check-dispatch-artifact does', () => import('./check.ts').then(own)],
  ],
  ['stamp', ["Copy a verifier's verdict into its artifact", () => import('./stamp.ts').then(own)]],
  ['list', ['List the dispatches', records('listCommand')]],
  ['show', ['Show one, with claimed beside found', records('showCommand')]],
  ['restore', ['Bring files back from a baseline', () => import('./restore.ts').then(own)]],
  ['dismiss', ['Close a dispatch', records('dismissCommand')]],
  ['prune', ['Remove expired records', records('pruneCommand')]],
  [
    'pre-commit',
    ['Stop a commit of unsound agent output', () => import('./pre-commit.ts').then(own)],
  ],
  [
    'validate',
    ['Check a patch in a fresh checkout', async () => (await import('./jobs.ts')).validateCommand],
  ],
  [
    'run',
    [
      'Delegate an objective, and get a validated patch',
      async () => (await import('./jobs.ts')).runCommand,
    ],
  ],
  [
    'jobs',
    [
      'Submit, list, get, watch or cancel jobs',
      async () => (await import('./jobs.ts')).jobsCommand,
    ],
  ],
  ['lint', ['Check agent and skill files', () => import('./lint.ts').then(own)]],
  ['doctor', ['Check the installation and the config', () => import('./doctor.ts').then(own)]],
]);

const help = `Checks a subagent's report against the disk.

Usage: returnslip COMMAND [options]

${[...COMMANDS].map(([name, [summary]]) => `  ${name.padEnd(12)}${summary}`).join('\n')}
  hook        Answer a Claude Code hook event on standard input; the plugin calls this

Each command has its own --help. --version prints the version.

Example:
  id=$(returnslip begin)                         # then let the agent work
  returnslip check return.md --dispatch "$id"`;

export const returnslipCommand: Command = async ([name, ...args]) => {
  if (name === undefined) throw usageError(`name a command: ${[...COMMANDS.keys()].join(', ')}.`);
  if (['--help', '-h', 'help', 'hook'].includes(name)) return print(help);
  if (name === '--version') return print(VERSION);
  const [, load] = COMMANDS.get(name) ?? [];
  if (!load) throw usageError(`unknown command ${name}. ${suggest(name, [...COMMANDS.keys()])}`);
  return (await load())(args);
};
