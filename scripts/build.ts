// Bundles the entry points into dist/. Several builds may run at once, so each file is renamed
// into place, and the stamp that marks the build as current comes last.
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { ValidateFunction } from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';
import { build, type BuildOptions, type Plugin } from 'esbuild';
import { STAMP, describeSources } from '../bin/launch.cjs';
import { createAjv, type Detail } from '../src/contract/ajv.ts';

const root = path.join(import.meta.dirname, '..');

const ENTRY_POINTS = {
  'check-dispatch-artifact': 'scripts/check-dispatch-artifact.ts',
  returnslip: 'scripts/returnslip.ts',
  hook: 'src/hooks/main.ts',
  runner: 'src/jobs/runner.ts',
  index: 'src/index.ts',
};

/** Each gets a file of its own, which Node reads only in a run that needs the library. */
const LIBRARIES = {
  // The package's ES module build, from which unused code can be dropped.
  yaml: "export { Lexer, LineCounter, isAlias, isMap, isScalar, isSeq, parseDocument } from './node_modules/yaml/browser/index.js';",
  unified: "export { unified } from 'unified';",
  'remark-parse': "module.exports = require('remark-parse').default;",
  picomatch: "module.exports = require('picomatch');",
  'gray-matter': "module.exports = require('gray-matter');",
  sax: "module.exports = require('sax');",
};

const common = {
  absWorkingDir: root,
  outExtension: { '.js': '.cjs' },
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  // CommonJS loads faster than an ES module, and start-up is most of a grade's time.
  format: 'cjs',
  minify: true,
  lineLimit: 200,
  write: false,
} satisfies BuildOptions;

function precompile(module: Record<string, ValidateFunction>, detail: Detail): string {
  const ajv = createAjv(detail);
  const entries = Object.entries(module);
  for (const [name, { schema }] of entries) ajv.addSchema(schema, name);
  const code = standalone.default(ajv, Object.fromEntries(entries.map(([name]) => [name, name])));
  // The schema also tells how typed text is to be read.
  const schemas = entries.map(
    ([name, { schema }]) => `${name}.schema = ${JSON.stringify(schema)};`,
  );
  return [code, ...(detail === 'explaining' ? schemas : [])].join('\n');
}

/** Swaps the modules that compile schemas at run time for ajv's generated code. */
const precompiledValidators: Plugin = {
  name: 'precompiled-validators',
  setup(bundler) {
    bundler.onLoad({ filter: /contract[\\/][\w-]*validators\.ts$/ }, async ({ path: file }) => {
      const module = (await import(pathToFileURL(file).href)) as Record<string, ValidateFunction>;
      const detail = file.endsWith('record-validators.ts') ? 'terse' : 'explaining';
      return { contents: precompile(module, detail), resolveDir: root };
    });
  },
};

const pluginRoot: Plugin = {
  name: 'plugin-root',
  setup(bundler) {
    const contents = "export const PLUGIN_ROOT = require('node:path').dirname(__dirname);";
    bundler.onLoad({ filter: /plugin-root\.ts$/ }, () => ({ contents }));
  },
};

const separateLibraries: Plugin = {
  name: 'separate-libraries',
  setup(bundler) {
    const filter = new RegExp(`^(?:${Object.keys(LIBRARIES).join('|')})$`);
    bundler.onResolve({ filter }, ({ path: name }) => ({ path: `./${name}.cjs`, external: true }));
  },
};

function publish(file: string, contents: string | Uint8Array): void {
  const draft = `${file}.${process.pid}.tmp`;
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(draft, contents);
  renameSync(draft, file);
}

const sources = describeSources();
const builds = await Promise.all([
  ...Object.entries(LIBRARIES).map(([name, contents]) =>
    build({ ...common, stdin: { contents, resolveDir: root }, outfile: `dist/${name}.cjs` }),
  ),
  build({
    ...common,
    entryPoints: ENTRY_POINTS,
    outdir: 'dist',
    plugins: [precompiledValidators, pluginRoot, separateLibraries],
  }),
]);
for (const output of builds.flatMap(({ outputFiles }) => outputFiles))
  publish(output.path, output.contents);
publish(STAMP, sources);
