import { VERSION } from '../contract/version.ts';
import { suggest } from '../text/suggest.ts';
import { print, usageError, type Command } from './command.ts';

type Listing = [summary: string, load: () => Promise<Command>];

const commandIn = ({ command }: { command: Command }): Command => command;

// These two files hold several commands each.
const fromRecords =
  (name: `${'list' | 'show' | 'stats' | 'dismiss' | 'prune'}Command`) => async () =>
    (await import('./commands/records.ts'))[name];
const fromRun = (name: `${'validate' | 'run'}Command`) => async () =>
  (await import('./commands/run.ts'))[name];

/**
 * Each file of commands/ is a bundle of its own, so that a command compiles no other's code.
 * `hook` is not here, as the launcher hands it to bin/hook.cjs.
 */
const COMMANDS: Record<string, Listing> = {
  init: [
    "Write a config with the project's checks",
    () => import('./commands/init.ts').then(commandIn),
  ],
  begin: [
    'Record a dispatch, and print its id',
    () => import('./commands/begin.ts').then(commandIn),
  ],
  brief: [
    "In Codex, set the next agent's brief",
    () => import('./commands/brief.ts').then(commandIn),
  ],
  check: ["Grade an agent's report", () => import('./commands/check.ts').then(commandIn)],
  receipt: [
    'Say what changed, with no report',
    () => import('./commands/receipt.ts').then(commandIn),
  ],
  'run-checks': [
    'Run the checks once, for an agent and its grade',
    () => import('./commands/run-checks.ts').then(commandIn),
  ],
  ci: ['Grade a pull request', () => import('./commands/ci.ts').then(commandIn)],
  stamp: [
    "Copy a verifier's verdict into its artifact",
    () => import('./commands/stamp.ts').then(commandIn),
  ],
  list: ['List what agents did or, with --open, what needs attention', fromRecords('listCommand')],
  show: ['Show one dispatch, with claimed beside found', fromRecords('showCommand')],
  stats: ['Count verdicts and findings, by agent and model', fromRecords('statsCommand')],
  page: ['Write the history as one HTML file', () => import('./commands/page.ts').then(commandIn)],
  restore: [
    'Bring back files that an agent changed or lost',
    () => import('./commands/restore.ts').then(commandIn),
  ],
  dismiss: ['Close a dispatch', fromRecords('dismissCommand')],
  prune: ['Remove expired records', fromRecords('pruneCommand')],
  'pre-commit': [
    'Stop a commit of unsound agent output',
    () => import('./commands/pre-commit.ts').then(commandIn),
  ],
  validate: ['Check a patch in a fresh checkout', fromRun('validateCommand')],
  run: ['Delegate an objective, and get a validated patch', fromRun('runCommand')],
  jobs: [
    'Submit, follow, apply or remove jobs',
    () => import('./commands/jobs.ts').then(commandIn),
  ],
  mcp: [
    'Serve grades and jobs to an MCP client',
    () => import('./commands/mcp.ts').then(commandIn),
  ],
  serve: ['Serve jobs over HTTP, on loopback', () => import('./commands/serve.ts').then(commandIn)],
  lint: ['Check agent and skill files', () => import('./commands/lint.ts').then(commandIn)],
  doctor: [
    'Check the installation and the config',
    () => import('./commands/doctor.ts').then(commandIn),
  ],
};
const NAMES = Object.keys(COMMANDS);

const EVERYDAY = ['list', 'show', 'restore', 'page', 'init', 'doctor'];

function listOf(names: string[]): string {
  return names.map((name) => `  ${name.padEnd(12)}${COMMANDS[name]![0]}`).join('\n');
}

const help = `Checks what a coding agent says against the disk, and brings back work that it lost.

Usage: returnslip COMMAND [options]

Every day:
${listOf(EVERYDAY)}

For agents, scripts and upkeep:
${listOf(NAMES.filter((name) => !EVERYDAY.includes(name)))}
  hook        Answer a host's event on standard input. It takes --host NAME and --seconds N

Each command has its own --help. --version prints the version.

Examples:
  returnslip list --open
  id=$(returnslip begin)                         # then let the agent work
  returnslip check return.md --dispatch "$id"`;

export const returnslipCommand: Command = async ([name, ...args]) => {
  if (name === undefined) throw usageError(`name a command: ${NAMES.join(', ')}.`);
  if (name === '--version' || (name === 'hook' && args.includes('--version'))) {
    return print(VERSION);
  }
  if (['--help', '-h', 'help', 'hook'].includes(name)) return print(help);
  if (!NAMES.includes(name)) throw usageError(`unknown command ${name}. ${suggest(name, NAMES)}`);
  const [, load] = COMMANDS[name]!;
  return (await load())(args);
};
