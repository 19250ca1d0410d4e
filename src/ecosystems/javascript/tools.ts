import { SHORT_TOO, type Tool } from '../tool.ts';

function configOf(name: string, more = ''): RegExp {
  return new RegExp(
    String.raw`^(?:${name}\.(?:config|conf|workspace)\.\w+|\.${name}(?:rc(?:\.\w+)?|ignore)${more})$`,
  );
}

export const tools: Tool[] = [
  ...['jest', 'mocha', 'ava', 'playwright', 'cypress', 'karma', 'nyc', 'c8'].map((name) => ({
    program: new RegExp(`^${name}(?:\\.js)?$`),
    files: configOf(name),
    key: name,
    configFlags: SHORT_TOO,
  })),
  {
    program: /^vitest(?:\.mjs)?$/,
    files: configOf('vitest'),
    sections: [[/^vite\.config\.\w+$/, /^([ \t]*)test: *\{(?:.*\},?$|[^]*?^\1\})/gm]],
    configFlags: SHORT_TOO,
  },
  { program: /^eslint$/, files: configOf('eslint'), key: 'eslintConfig', configFlags: SHORT_TOO },
  { program: /^prettier$/, files: configOf('prettier'), key: 'prettier' },
  { program: /^biome$/, files: /^biome\.jsonc?$/ },
  { program: /^(?:vue-)?tsc$/, configFlags: ['-p', '--project', '-b', '--build'] },
];
