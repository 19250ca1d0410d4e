// Follows a package manager's command into the scripts of `package.json`.
import { posix } from 'node:path';
import { parseJsonObject } from '../../text/json.ts';
import { type ProjectFiles, type Trail, valuesAfter } from '../trail.ts';
import { FOLDER_FLAGS } from './calls.ts';
import { withHooks } from './manifest.ts';

const PACKAGE_MANAGER = /^(?:npm|pnpm|yarn|bun|turbo|lerna|nx|run-[sp]|npm-run-all)$/;
const ALL_PACKAGES = /^(?:turbo|lerna|nx|--workspaces|-ws|-r|--recursive|foreach)$/;

interface Manifest {
  name?: string;
  scripts?: Record<string, unknown>;
}

export async function followScripts(words: string[], start: string, trail: Trail): Promise<void> {
  const [program = '', ...args] = words;
  if (!PACKAGE_MANAGER.test(posix.basename(program)) && !args.includes('--run')) return;
  const [given = '.'] = valuesAfter(words, FOLDER_FLAGS);
  for (const file of await manifestsFor(words, posix.join(start, given), trail)) {
    const manifest = await readManifest(file, trail);
    // A new package of a workspace adds to a check, and takes nothing from it.
    if (!manifest && file !== 'package.json') continue;
    const { scripts = {} } = manifest ?? {};
    // Any argument may be a script's name, also that of a script that the agent adds.
    const names = args
      .flatMap((word) =>
        word.endsWith('*')
          ? Object.keys(scripts).filter((name) => name.startsWith(word.replace(/\*+$/, '')))
          : word,
      )
      .flatMap(withHooks);
    trail.dependOn(async (project) => {
      const current = await readManifest(file, project);
      return names.map((name) => current?.scripts?.[name]);
    });
    for (const script of names.map((name) => scripts[name])) {
      if (typeof script === 'string') await trail.follow(script, posix.dirname(file));
    }
  }
}

async function manifestsFor(words: string[], folder: string, trail: Trail): Promise<string[]> {
  const own = posix.join(folder, 'package.json');
  const chosen = valuesAfter(words, ['-w', '--workspace', 'workspace', '--filter', '-F']);
  if (!chosen.length && !words.some((word) => ALL_PACKAGES.test(word))) return [own];
  const members: string[] = [];
  for (const file of (await trail.list('**/package.json')).filter((each) => each !== own)) {
    const { name } = (await readManifest(file, trail)) ?? {};
    const isChosen = (word: string): boolean =>
      word === name || word.includes('*') || posix.join(folder, word, 'package.json') === file;
    if (!chosen.length || chosen.some(isChosen)) members.push(file);
  }
  return members;
}

async function readManifest(file: string, project: ProjectFiles): Promise<Manifest | undefined> {
  return parseJsonObject<Manifest>(await project.read(file));
}
