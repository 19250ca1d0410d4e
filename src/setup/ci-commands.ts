// The commands in a project's CI workflows that none of its checks covers. None of them is run.
import path from 'node:path';
import type { Check } from '../contract/config.ts';
import { programsIn, scriptRunBy, toolsIn } from '../ecosystems/commands.ts';
import { ECOSYSTEMS } from '../ecosystems/index.ts';
import { Part } from '../ecosystems/proposer.ts';
import type { Trail } from '../ecosystems/trail.ts';
import { gitFiles } from '../git/list-files.ts';
import { commandsIn } from '../system/shell-syntax.ts';
import { ciSteps } from './workflows.ts';

/** Programs and subcommands that prepare or publish, and judge nothing. */
const HOUSEKEEPING =
  /^(?:echo|printf|cd|export|set|exit|true|test|\[+|source|\.|cat|ls|cp|mv|rm|ln|mkdir|chmod|tar|unzip|sed|awk|jq|tee|sleep|curl|wget|sudo|apt(?:-get)?|brew|choco|gh|corepack|rustup|codecov|yarn$)(?: |$)|^git (?!diff)|^\S+ (?:install|i|ci|add|sync|venv|restore|fetch|login|publish|release|deploy|upload|push|config|version|env|store|cache)$/;
const MOST_STEPS = 2000;

export async function uncoveredInCi(root: string, checks: Check[]): Promise<string[]> {
  const covered = new Set<string>();
  for (const { run, cwd = '.' } of checks) {
    for (const job of await jobsOf(root, run, cwd)) covered.add(job);
  }
  const uncovered = new Set<string>();
  for (const { script, folder } of ciSteps(new Part(root, '.'))) {
    for (const words of commandsIn(script)) {
      const command = words
        .map((word) => (/\s/.test(word) ? JSON.stringify(word) : word))
        .join(' ');
      const jobs = await jobsOf(root, command, folder);
      const isOpen = jobs.some((job) => !covered.has(job) && !HOUSEKEEPING.test(job));
      if (isOpen && !words.includes('--version')) uncovered.add(command);
    }
  }
  return [...uncovered];
}

/** What a command comes down to, through the project's own tasks: `npm test` may give `jest`. */
async function jobsOf(root: string, command: string, cwd: string): Promise<string[]> {
  const project = new Part(root, '.');
  const jobs: string[] = [];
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
        if (steps === stepsBefore) jobs.push(jobOf(words, folder));
      }
    },
  };
  await trail.follow(command, path.posix.join(cwd, '.'));
  return jobs;
}

/** A tool, or a program and its subcommand. Flags are left out, as CI has its own. */
function jobOf(words: string[], folder: string): string {
  const [program = '', ...args] = words[1] === '-m' ? words.slice(2) : words;
  const subcommand = args.find((word) => /^[a-z][\w:-]*$/.test(word)) ?? '';
  const tool = /^(?:install|add)$/.test(subcommand)
    ? undefined
    : toolsIn(words).find(({ purpose }) => purpose);
  // Each package of a workspace has its own tests.
  if (tool?.purpose === 'tests') return `${tool.program.source} in ${folder}`;
  if (tool) return `${tool.program.source}${/^(?:format|fmt)$/.test(subcommand) ? ' format' : ''}`;
  const name = path.posix.basename(scriptRunBy(program, args) ?? program);
  return `${name} ${subcommand}`.trim();
}
