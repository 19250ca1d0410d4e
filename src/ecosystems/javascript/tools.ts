import { posix } from 'node:path';
import { parseJsonObject } from '../../text/json.ts';
import { USUAL_CONFIG_FLAGS, type Tool } from '../tool.ts';
import type { Trail } from '../trail.ts';

/** A tool with the usual files of settings, and a key in `package.json`. */
function usual(name: string, key = name): Tool {
  return {
    program: new RegExp(`^_?${name}$`),
    files: new RegExp(
      String.raw`^(?:${name}\.(?:config|conf|workspace)\.\w+|\.${name}(?:rc(?:\.\w+)?|ignore))$`,
    ),
    sections: [
      [/^package\.json$/, (text) => parseJsonObject<Record<string, unknown>>(text)?.[key]],
    ],
    configFlags: USUAL_CONFIG_FLAGS,
  };
}

export const tools: Tool[] = [
  ...['jest', 'mocha', 'ava', 'playwright', 'cypress', 'karma'].map((name): Tool => ({
    ...usual(name),
    purpose: 'tests',
  })),
  {
    ...usual('vitest'),
    purpose: 'tests',
    // The block `test: { … }`, up to the brace that is indented as far.
    sections: [[/^vite\.config\.\w+$/, /^([ \t]*)test: *\{(?:.*\},?$|[^]*?^\1\})/gm]],
  },
  usual('nyc'),
  usual('c8'),
  { ...usual('eslint', 'eslintConfig'), purpose: 'analysis' },
  // Prettier's `-c` is short for `--check`.
  { ...usual('prettier'), purpose: 'analysis', configFlags: ['--config'] },
  { program: /^biome$/, purpose: 'analysis', files: /^biome\.jsonc?$/ },
  { ...usual('stylelint'), purpose: 'analysis' },
  { ...usual('oxlint'), purpose: 'analysis' },
  { ...usual('xo'), purpose: 'analysis' },
  { program: /^dprint$/, purpose: 'analysis', files: /^\.?dprint\.jsonc?$/ },
  { program: /^svelte-check$/, purpose: 'analysis' },
  {
    program: /^(?:(?:vue-)?tsc|tsgo)$/,
    purpose: 'analysis',
    configFlags: ['-p', '--project', '-b', '--build'],
    followSettings: followTsconfig,
  },
];

/** A project is named by its file or its folder, and leads on by `extends` and `references`. */
async function followTsconfig(project: string, trail: Trail): Promise<void> {
  const fileOf = (path: string): string => {
    if (path.endsWith('.json')) return path;
    return /tsconfig[^/]*$/.test(path) ? `${path}.json` : posix.join(path, 'tsconfig.json');
  };
  const files = new Set([fileOf(project)]);
  for (const file of files) {
    trail.dependOnFile(file);
    const links = (await trail.read(file)).match(/"(?:extends|path)":\s*(?:\[[^\]]*|"[^"]*")/g);
    for (const next of links?.join().match(/(?<=")\.[^"]*/g) ?? []) {
      files.add(fileOf(posix.join(posix.dirname(file), next)));
    }
  }
}
