import { VERSION } from '../contract/version.ts';
import { suggest } from '../text/suggest.ts';
import { print, usageError, type Command } from './command.ts';

type Listing = [summary: string, load: () => Promise<Command>];

const own = ({ command }: { command: Command }): Command => command;
const records = (name: `${'list' | 'show' | 'stats' | 'dismiss' | 'prune'}Command`) => async () =>
  (await import('./commands/records.ts'))[name];
const results = (name: `${'validate' | 'run'}Command`) => async () =>
  (await import('./commands/run.ts'))[name];

/**
 * Each file of commands/ is a bundle of its own, so that a command compiles no other's code.
 * `hook` never gets this far: bin/hook.cjs has it.
 */
const COMMANDS: Record<string, Listing> = {
  init: ["Write a config with the project's checks", () => import('./commands/init.ts').then(own)],
  begin: ['Record a dispatch, and print its id', () => import('./commands/begin.ts').then(own)],
  brief: ["In Codex, set the next agent's brief", () => import('./commands/brief.ts').then(own)],
  check: ["Grade an agent's report", () => import('./commands/check.ts').then(own)],
  receipt: ['Say what changed, with no report', () => import('./commands/receipt.ts').then(own)],
  'run-checks': [
    'Run the checks once, for an agent and its grade',
    () => import('./commands/run-checks.ts').then(own),
  ],
  ci: ['Grade a pull request', () => import('./commands/ci.ts').then(own)],
  stamp: [
    "Copy a verifier's verdict into its artifact",
    () => import('./commands/stamp.ts').then(own),
  ],
  list: ['List what agents did or, with --open, what needs attention', records('listCommand')],
  show: ['Show one dispatch, with claimed beside found', records('showCommand')],
  stats: ['Count verdicts and findings, by agent and model', records('statsCommand')],
  page: ['Write the history as one HTML file', () => import('./commands/page.ts').then(own)],
  restore: [
    'Bring back files that an agent changed or lost',
    () => import('./commands/restore.ts').then(own),
  ],
  dismiss: ['Close a dispatch', records('dismissCommand')],
  prune: ['Remove expired records', records('pruneCommand')],
  'pre-commit': [
    'Stop a commit of unsound agent output',
    () => import('./commands/pre-commit.ts').then(own),
  ],
  validate: ['Check a patch in a fresh checkout', results('validateCommand')],
  run: ['Delegate an objective, and get a validated patch', results('runCommand')],
  jobs: ['Submit, follow, apply or remove jobs', () => import('./commands/jobs.ts').then(own)],
  mcp: ['Serve grades and jobs to an MCP client', () => import('./commands/mcp.ts').then(own)],
  serve: ['Serve jobs over HTTP, on loopback', () => import('./commands/serve.ts').then(own)],
  lint: ['Check agent and skill files', () => import('./commands/lint.ts').then(own)],
  doctor: ['Check the installation and the config', () => import('./commands/doctor.ts').then(own)],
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
