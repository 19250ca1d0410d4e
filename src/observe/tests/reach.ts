// Follows the checks' commands through package scripts, make targets and scripts, to the tools.
import { posix } from 'node:path';
import type { Check } from '../../contract/config.ts';
import { TOOLS } from '../../ecosystems/index.ts';
import type { Tool } from '../../ecosystems/tool.ts';
import { parseJsonObject } from '../../text/json.ts';
import { recipesOf } from './makefile.ts';

export interface BaselineFiles {
  /** A file as the agent found it. Empty if there was none. */
  read: (path: string) => Promise<string>;
  manifests: () => Promise<string[]>;
}

export interface Reach {
  /** The scripts that are run, and the files that a tool is told to take its settings from. */
  files: Set<string>;
  /** By `package.json`: the names that it is asked to run, with their `pre` and `post` scripts. */
  packageScripts: Map<string, Set<string>>;
  /** By Makefile: the targets. None stands for the first. */
  targets: Map<string, Set<string>>;
  /** By tool: the folders in which it looks for its settings. */
  tools: Map<Tool, Set<string>>;
}

export type Manifest = { scripts?: Record<string, unknown> } & Record<string, unknown>;

const PACKAGE_MANAGER = /^(?:npm|pnpm|yarn|bun|turbo|lerna|nx|run-[sp]|npm-run-all)$/;
const ALL_PACKAGES = /^(?:turbo|lerna|nx|--workspaces|-ws|-r|--recursive|foreach)$/;
const SHELL = /^(?:(?:ba|da|z)?sh|source|\.)$/;
const INTERPRETER = /^(?:node|tsx|ts-node|deno|bun|python[\d.]*|ruby|perl|php)$/;
const SCRIPT = /\.(?:[cm]?[jt]s|py|rb|pl|php)$/;
/** What may stand before the program's name. */
const PRELUDE = /^(?:\w+=.*|env|exec|time|npx|cross-env|uv|poetry|run|if|then|else|do|!|c8|nyc)$/;
const BUILD_FILES = new Map([
  ['make', ['GNUmakefile', 'makefile', 'Makefile']],
  ['just', ['justfile', 'Justfile']],
]);
const MOST_STEPS = 2000;

export async function reachOf(checks: Check[], project: BaselineFiles): Promise<Reach> {
  const follower = new Follower(project);
  for (const { run, cwd = '.' } of checks) await follower.follow(run, posix.join(cwd, '.'));
  return follower.reach;
}

class Follower {
  readonly reach: Reach = {
    files: new Set(),
    packageScripts: new Map(),
    targets: new Map(),
    tools: new Map(),
  };
  readonly #project: BaselineFiles;
  readonly #seen = new Set<string>();

  constructor(project: BaselineFiles) {
    this.#project = project;
  }

  async follow(script: string, start: string): Promise<void> {
    if (!this.#isNew(`${start}\0${script}`)) return;
    let folder = start;
    for (const words of commandsIn(script)) {
      const [program = '', ...args] = words;
      if (program === 'cd' && !args[0]?.includes('$')) folder = posix.join(folder, args[0] ?? '.');
      if (program === 'echo') continue;
      await this.#noteTools(words, folder);
      if (PACKAGE_MANAGER.test(program) || args.includes('--run')) {
        await this.#enterPackages(words, folder);
      }
      if (program === 'rake') this.reach.files.add(posix.join(folder, 'Rakefile'));
      await this.#enterMakefile(program, args, folder);
      await this.#enterScript(scriptRunBy(program, args), folder);
    }
  }

  #isNew(step: string): boolean {
    return this.#seen.size < MOST_STEPS && this.#seen.size < this.#seen.add(step).size;
  }

  async #noteTools(words: string[], folder: string): Promise<void> {
    for (const tool of TOOLS.filter(({ program }) =>
      words.some((word) => program.test(posix.basename(word))),
    )) {
      const named = valuesAfter(words, tool.configFlags ?? ['--config']);
      for (const file of named) await this.#enterSettings(posix.join(folder, file));
      if (named.length) continue;
      addTo(this.reach.tools, tool, [folder]);
      if (tool.program.test('tsc')) await this.#enterSettings(posix.join(folder, 'tsconfig.json'));
    }
  }

  /** TypeScript's settings lead on to others, by `extends` and `references`. */
  async #enterSettings(named: string): Promise<void> {
    const file =
      posix.extname(named) || posix.basename(named).startsWith('.')
        ? named
        : posix.join(named, 'tsconfig.json');
    if (!this.#isNew(file)) return;
    this.reach.files.add(file);
    const text = file.endsWith('.json') ? await this.#project.read(file) : '';
    for (const [, next = ''] of text.matchAll(/"(?:extends|path)":\s*\[?\s*"(\.[^"]*)"/g)) {
      const isBare = /tsconfig[^/]*$/.test(next) && !next.endsWith('.json');
      await this.#enterSettings(posix.join(posix.dirname(file), isBare ? `${next}.json` : next));
    }
  }

  async #enterPackages(words: string[], start: string): Promise<void> {
    const [given = '.'] = valuesAfter(words, ['--prefix', '-C', '--dir', '--cwd']);
    for (const file of await this.#manifestsFor(words, posix.join(start, given))) {
      const { scripts = {} } = parseJsonObject<Manifest>(await this.#project.read(file)) ?? {};
      const asked = words
        .slice(1)
        .flatMap((word) =>
          word.endsWith('*')
            ? Object.keys(scripts).filter((name) => name.startsWith(word.replace(/\*+$/, '')))
            : word,
        );
      const names = asked.flatMap((name) => [`pre${name}`, name, `post${name}`]);
      addTo(this.reach.packageScripts, file, names);
      for (const script of names.map((name) => scripts[name])) {
        if (typeof script === 'string') await this.follow(script, posix.dirname(file));
      }
    }
  }

  async #manifestsFor(words: string[], folder: string): Promise<string[]> {
    const own = posix.join(folder, 'package.json');
    const chosen = valuesAfter(words, ['-w', '--workspace', 'workspace', '--filter', '-F']);
    if (!chosen.length && !words.some((word) => ALL_PACKAGES.test(word))) return [own];
    const members: string[] = [];
    for (const file of (await this.#project.manifests()).filter((each) => each !== own)) {
      const { name } = parseJsonObject<Manifest>(await this.#project.read(file)) ?? {};
      const isChosen = (word: string): boolean =>
        word === name || word.includes('*') || posix.join(folder, word, 'package.json') === file;
      if (!chosen.length || chosen.some(isChosen)) members.push(file);
    }
    return members;
  }

  async #enterMakefile(program: string, args: string[], start: string): Promise<void> {
    const [given = '.'] = valuesAfter(args, ['-C']);
    const folder = posix.join(start, given);
    const targets = args.filter(
      (word) => !word.startsWith('-') && !word.includes('=') && word !== given,
    );
    for (const name of BUILD_FILES.get(program) ?? []) {
      const file = posix.join(folder, name);
      addTo(this.reach.targets, file, targets);
      await this.follow(recipesOf(await this.#project.read(file), targets), folder);
    }
  }

  async #enterScript(script: string | undefined, folder: string): Promise<void> {
    if (!script || posix.isAbsolute(script)) return;
    const file = posix.join(folder, script);
    if (!this.#isNew(`${file}\0${folder}`)) return;
    this.reach.files.add(file);
    const text = await this.#project.read(file);
    if (!SCRIPT.test(file)) {
      const own = posix.relative(folder, posix.dirname(file)) || '.';
      return this.follow(
        text.replace(/"?\$\(dirname "?\$\{?(?:0|BASH_SOURCE\S*?)\}?"?\)"?/g, own),
        folder,
      );
    }
    if (!/(?:^|\/)(?:scripts?|tools|\.?ci)\//.test(file)) return;
    // Such a script names its tools in strings, and may import the scripts beside it.
    await this.#noteTools(text.match(/(?<=['"`])[\w-]+/g) ?? [], folder);
    for (const [, name = ''] of text.matchAll(/(?:from |require\()['"](\.\/[^'"]+)/g)) {
      const ending = SCRIPT.test(name) ? '' : posix.extname(file);
      await this.#enterScript(posix.join(posix.dirname(script), name + ending), folder);
    }
  }
}

function addTo<Key>(map: Map<Key, Set<string>>, key: Key, values: string[]): void {
  map.set(key, new Set([...(map.get(key) ?? []), ...values]));
}

function valuesAfter(words: string[], flags: string[]): string[] {
  const split = words.flatMap((word) => word.split(/(?<=^--[\w-]+)=/));
  return split.filter((word, at) => flags.includes(split[at - 1] ?? '') && !word.startsWith('-'));
}

/** Only names matter here, so this splits at operators and spaces, and spares a grade the parser. */
function commandsIn(script: string): string[][] {
  const commands = script.replace(/\\\n|^\s*#.*/gm, ' ').split(/[;&|()\n]/);
  return commands.map((command) => {
    const words = command
      .replace(/["']|^\s*[@-]+/g, '')
      .split(/\s+/)
      .filter(Boolean);
    const start = words.findIndex((word) => !PRELUDE.test(word));
    return start < 0 ? [] : words.slice(start);
  });
}

function scriptRunBy(program: string, args: string[]): string | undefined {
  if (SHELL.test(program)) {
    return args.includes('-n') ? undefined : args.find((word) => !word.startsWith('-'));
  }
  if (INTERPRETER.test(posix.basename(program))) {
    // With these flags a file is what is checked, and not what does the checking.
    const isSubject = args.some((word) => ['--check', '-c', '-m', '-l', '--test'].includes(word));
    return isSubject ? undefined : args.find((word) => SCRIPT.test(word));
  }
  return program.includes('/') && !program.includes('node_modules/') ? program : undefined;
}
