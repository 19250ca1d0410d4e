// Follows the checks' commands through the project's tasks and scripts, to the tools that they run.
import { posix } from 'node:path';
import type { Check } from '../../contract/config.ts';
import { isInterpreted, programsIn, scriptRunBy, toolsIn } from '../../ecosystems/commands.ts';
import { ECOSYSTEMS } from '../../ecosystems/index.ts';
import type { Tool } from '../../ecosystems/tool.ts';
import {
  type Definition,
  type ProjectFiles,
  type Trail,
  valuesAfter,
} from '../../ecosystems/trail.ts';

export interface Reach {
  /** The scripts that are run, and the files that a tool is told to take its settings from. */
  files: Set<string>;
  /** The tasks that are run, such as package scripts and make targets. */
  definitions: Definition[];
  /** By tool: the folders in which it looks for its settings. */
  tools: Map<Tool, Set<string>>;
}

/** How a shell script names its own folder: `$(dirname "$0")`. */
const OWN_FOLDER = /\$\(dirname (?:-- )?"?\$\{?(?:0|BASH_SOURCE\S*?)\}?"?\)/g;
const MOST_STEPS = 2000;

export async function reachOf(checks: Check[], baseline: ProjectFiles): Promise<Reach> {
  const follower = new Follower(baseline);
  for (const { run, cwd = '.' } of checks) await follower.follow(run, posix.join(cwd, '.'));
  return follower.reach;
}

class Follower implements Trail {
  readonly reach: Reach = { files: new Set(), definitions: [], tools: new Map() };
  readonly #baseline: ProjectFiles;
  readonly #followed = new Set<string>();

  constructor(baseline: ProjectFiles) {
    this.#baseline = baseline;
  }

  read(path: string): Promise<string> {
    return this.#baseline.read(path);
  }

  list(glob: string): Promise<string[]> {
    return this.#baseline.list(glob);
  }

  dependOn(definition: Definition): void {
    this.reach.definitions.push(definition);
  }

  dependOnFile(path: string): void {
    this.reach.files.add(path);
  }

  async follow(script: string, start: string): Promise<void> {
    const step = `${start}\0${script}`;
    if (this.#followed.has(step) || this.#followed.size >= MOST_STEPS) return;
    this.#followed.add(step);

    let folder = start;
    for (const words of programsIn(script)) {
      const [program = '', ...args] = words;
      if (program === 'cd' && !args[0]?.includes('$')) folder = posix.join(folder, args[0] ?? '.');
      if (program === 'echo' || program === 'printf') continue;
      await this.#noteTools(words, folder);
      for (const ecosystem of ECOSYSTEMS) await ecosystem.followTask?.(words, folder, this);
      const file = scriptRunBy(program, args);
      if (file && !posix.isAbsolute(file)) {
        await this.#enterScript(posix.join(folder, file), folder);
      }
      // An argument may be a command itself, as in `sh -c "npm test"`.
      for (const inner of args.filter((word) => /^[\w./][^$]* /.test(word))) {
        await this.follow(inner, folder);
      }
    }
  }

  async #noteTools(words: string[], folder: string): Promise<void> {
    for (const tool of toolsIn(words)) {
      const named = valuesAfter(words, tool.configFlags ?? ['--config']);
      const paths = named.map((path) => posix.join(folder, path));
      for (const path of paths) this.dependOnFile(path);
      for (const path of paths.length ? paths : [folder]) await tool.followSettings?.(path, this);
      if (!paths.length) {
        this.reach.tools.set(tool, new Set(this.reach.tools.get(tool)).add(folder));
      }
    }
  }

  async #enterScript(file: string, folder: string): Promise<void> {
    if (isInterpreted(file)) return this.#enterProgram(file, folder);
    this.dependOnFile(file);
    const own = posix.relative(folder, posix.dirname(file)) || '.';
    const text = await this.read(file);
    // Some files with no ending are compiled, or are scripts for another interpreter.
    const isShell = !text.includes('\0') && !/^#!(?!.*sh\b)/.test(text);
    if (isShell) await this.follow(text.replace(OWN_FOLDER, own), folder);
  }

  /** A program of the project's tooling names its tools in strings, and imports its neighbours. */
  async #enterProgram(entry: string, folder: string): Promise<void> {
    const files = new Set([entry]);
    for (const file of files) {
      this.dependOnFile(file);
      if (!/(?:^|\/)(?:scripts?|tools|\.?ci)\//.test(file)) continue;
      const text = await this.read(file);
      await this.#noteTools(text.match(/(?<=['"`])[\w-]+/g) ?? [], folder);
      for (const [, name = ''] of text.matchAll(/(?:from |require\()['"](\.\/[^'"]+)/g)) {
        const ending = isInterpreted(name) ? '' : posix.extname(file);
        files.add(posix.join(posix.dirname(file), name + ending));
      }
    }
  }
}
