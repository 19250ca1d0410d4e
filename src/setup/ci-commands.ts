// The commands in a project's CI workflows that none of its checks covers. None of them is run.
import path from 'node:path';
import type { Check } from '../contract/config.ts';
import { programsIn, scriptRunBy, toolsIn } from '../ecosystems/commands.ts';
import { ECOSYSTEMS } from '../ecosystems/index.ts';
import { Part } from '../ecosystems/part.ts';
import type { Trail } from '../ecosystems/trail.ts';
import { gitFiles } from '../git/list-files.ts';
import { commandsIn } from '../system/shell-syntax.ts';
import { ciSteps } from './workflows.ts';

/** Programs and subcommands that prepare or publish, and judge nothing. */
const HOUSEKEEPING = new RegExp(
  [
    String.raw`^(?:echo|printf|cd|export|set|exit|true|test|\[+|source|\.|sleep|sudo)(?: |$)`,
    String.raw`^(?:cat|ls|cp|mv|rm|ln|mkdir|chmod|tar|unzip|sed|awk|jq|tee|curl|wget)(?: |$)`,
    String.raw`^(?:apt(?:-get)?|brew|choco|gh|corepack|rustup|codecov)(?: |$)|^yarn$|^git (?!diff)`,
    String.raw`^\S+ (?:install|i|ci|add|sync|venv|restore|fetch|login|config|version|env|store|cache)$`,
    String.raw`^\S+ (?:publish|release|deploy|upload|push)$`,
  ].join('|'),
);
const MOST_STEPS = 2000;

export async function uncoveredInCi(root: string, checks: Check[]): Promise<string[]> {
  const covered = new Set<string>();
  for (const { run, cwd = '.' } of checks) {
    for (const key of await toolKeysOf(root, run, cwd)) covered.add(key);
  }
  const uncovered = new Set<string>();
  for (const { script, folder } of ciSteps(new Part(root, '.'))) {
    for (const words of commandsIn(script)) {
      const command = words
        .map((word) => (/\s/.test(word) ? JSON.stringify(word) : word))
        .join(' ');
      const keys = await toolKeysOf(root, command, folder);
      const isUncovered = keys.some((key) => !covered.has(key) && !HOUSEKEEPING.test(key));
      if (isUncovered && !words.includes('--version')) uncovered.add(command);
    }
  }
  return [...uncovered];
}

/** The tools that a command runs in the end, through the project's tasks: `npm test` may give `jest`. */
async function toolKeysOf(root: string, command: string, cwd: string): Promise<string[]> {
  const project = new Part(root, '.');
  const keys: string[] = [];
  let steps = 0;
  const trail: Trail = {
    read: (file) => Promise.resolve(project.text(file)),
    list: (glob) => gitFiles.tracked(root, glob),
    dependOn() {},
    dependOnFile() {},
    async follow(script, folder) {
      steps++;
      if (steps > MOST_STEPS) return;
      for (const words of programsIn(script)) {
        const stepsBefore = steps;
        for (const each of ECOSYSTEMS) await each.followTask?.(words, folder, trail);
        const ledToScript = steps > stepsBefore;
        if (!ledToScript) keys.push(toolKeyOf(words, folder));
      }
    },
  };
  await trail.follow(command, path.posix.join(cwd, '.'));
  return keys;
}

/** A key for the tool, or for a program and its subcommand. Flags are left out, as CI adds its own. */
function toolKeyOf(words: string[], folder: string): string {
  const [program = '', ...args] = words[1] === '-m' ? words.slice(2) : words;
  const subcommand = args.find((word) => /^[a-z][\w:-]*$/.test(word)) ?? '';
  // `pip install pytest` names a tool, and does not run it.
  const onlyInstalls = subcommand === 'install' || subcommand === 'add';
  const tool = onlyInstalls ? undefined : toolsIn(words).find(({ purpose }) => purpose);
  // Each package of a workspace has its own tests.
  if (tool?.purpose === 'tests') return `${tool.program.source} in ${folder}`;
  if (tool) return `${tool.program.source}${/^(?:format|fmt)$/.test(subcommand) ? ' format' : ''}`;
  const name = path.posix.basename(scriptRunBy(program, args) ?? program);
  return `${name} ${subcommand}`.trim();
}
