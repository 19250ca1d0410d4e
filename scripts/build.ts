// Bundles the entry points into dist/. Several builds may run at once, so each file is renamed
// into place, and the stamp that marks the build as current comes last.
import { readdirSync, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { build, type BuildOptions, type Plugin } from 'esbuild';
import { STAMP, describeSource, publish } from '../bin/build-state.cjs';
import { withChecksum } from '../bin/checksum.cjs';
import { precompile } from './precompile.ts';

const root = path.join(import.meta.dirname, '..');
const dist = path.join(root, 'dist');
const contract = path.join(root, 'src', 'contract');

const commands = readdirSync(path.join(root, 'src', 'cli', 'commands'));
const bundleOf = (command: string): string => `command-${path.basename(command, '.ts')}`;

const ENTRY_POINTS = {
  ...Object.fromEntries(commands.map((file) => [bundleOf(file), `src/cli/commands/${file}`])),
  'check-dispatch-artifact': 'scripts/check-dispatch-artifact.ts',
  returnslip: 'scripts/returnslip.ts',
  'head-start': 'src/git/head-start.ts',
  'quiet-turn': 'src/hooks/quiet-turn.ts',
  hook: 'src/hooks/main.ts',
  runner: 'src/jobs/runner.ts',
  reaper: 'src/system/reaper.ts',
  index: 'src/index.ts',
};

// Taken first, so that an edit during the build leads to another.
const sources = ['src', 'scripts']
  .flatMap((folder) =>
    readdirSync(path.join(root, folder), { recursive: true, encoding: 'utf8' }).map(
      (name) => `${folder}/${name}`,
    ),
  )
  .filter((file) => file.endsWith('.ts'))
  .concat('package.json');
const asRead = Object.fromEntries(sources.map((file) => [file, describeSource(file)]));

/** For a package that many runs import and few call: as a function, or by these methods. */
function loadedOnCall(name: string, ...methods: string[]): [string, string][] {
  const forward = (member: string): string =>
    `module.exports${member} = (...args) => (itself ??= require('./${name}-itself.cjs'))${member}(...args);`;
  const members = ['', ...methods.map((method) => `.${method}`)];
  return [
    [name, ['let itself;', ...members.map(forward)].join('\n')],
    [`${name}-itself`, `module.exports = require('${name}');`],
  ];
}

/** Each gets a file of its own, which Node compiles only in a run that needs it. */
const parts = new Map([
  // The package's ES module build, from which unused code can be dropped.
  [
    'yaml',
    "export { Lexer, LineCounter, isAlias, isMap, isScalar, isSeq, parseDocument } from './node_modules/yaml/browser/index.js';",
  ],
  ['unified', "export { unified } from 'unified';"],
  ['remark-parse', "module.exports = require('remark-parse').default;"],
  ...loadedOnCall('picomatch', 'scan'),
  ...loadedOnCall('cross-spawn'),
  ...loadedOnCall('unbash', 'parse', 'forEachChild'),
  ['sax', "module.exports = require('sax');"],
]);
for (const file of readdirSync(contract).filter((name) => name.endsWith('-validators.ts'))) {
  parts.set(path.basename(file, '.ts'), await precompile(path.join(contract, file)));
}

const separateParts: Plugin = {
  name: 'separate-parts',
  setup(bundler) {
    const filter = new RegExp(`(?:^|/contract/)(?:${[...parts.keys()].join('|')})(?:\\.ts)?$`);
    bundler.onResolve({ filter }, (wanted) => ({
      path: `./${path.basename(wanted.path, '.ts')}.cjs`,
      external: true,
    }));
    bundler.onResolve({ filter: /^\.\/commands\// }, (wanted) => ({
      path: `./${bundleOf(wanted.path)}.cjs`,
      external: true,
    }));
  },
};

const pluginRoot: Plugin = {
  name: 'plugin-root',
  setup(bundler) {
    const contents = "export const PLUGIN_ROOT = require('node:path').dirname(__dirname);";
    bundler.onLoad({ filter: /plugin-root\.ts$/ }, () => ({ contents }));
  },
};

const common = {
  absWorkingDir: root,
  outExtension: { '.js': '.cjs' },
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  // CommonJS loads faster than an ES module, and start-up is most of a grade's time.
  format: 'cjs',
  supported: { 'dynamic-import': false },
  minify: true,
  lineLimit: 200,
  write: false,
  metafile: true,
} satisfies BuildOptions;

const builds = await Promise.all([
  ...[...parts].map(([name, contents]) =>
    build({
      ...common,
      stdin: { contents, resolveDir: root },
      outfile: `dist/${name}.cjs`,
      external: [...parts.keys()].map((part) => `./${part}.cjs`),
    }),
  ),
  build({
    ...common,
    entryPoints: ENTRY_POINTS,
    outdir: 'dist',
    plugins: [pluginRoot, separateParts],
  }),
]);

/**
 * One other character makes V8 decode and hold a whole bundle at two bytes a character. esbuild leaves
 * them only in regular expressions and in the raw templates that we build those from.
 */
function asAscii(code: string): string {
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return code.replace(/[\x80-\uffff]/g, escape);
}

const outputs = builds.flatMap(({ outputFiles }) => outputFiles);
const bundles: Record<string, number> = {};
for (const output of outputs) {
  const contents = withChecksum(Buffer.from(asAscii(output.text)));
  publish(output.path, contents);
  bundles[path.basename(output.path)] = contents.length;
}
for (const file of readdirSync(dist).map((name) => path.join(dist, name))) {
  const isLeftOver = file.endsWith('.cjs') && !outputs.some((output) => output.path === file);
  if (isLeftOver) rmSync(file, { force: true });
}
// A run that is under way may be adding to it. What it adds is for the old bundles, and is never read.
await rm(path.join(dist, 'cache'), { recursive: true, force: true }).catch(() => {});
publish(STAMP, JSON.stringify({ sources: asRead, bundles }));

/** Every file that went into a bundle, relative to the root. */
export const bundledFiles = builds.flatMap(({ metafile }) => Object.keys(metafile.inputs));
