// Bundles the entry points into dist/. Several builds may run at once, so each file is renamed
// into place, and the stamp that marks the build as current comes last.
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import standalone from 'ajv/dist/standalone/index.js';
import { build, type BuildOptions, type Plugin } from 'esbuild';
import { STAMP, describeSources } from '../bin/launch.cjs';
import { createAjv } from '../src/contract/ajv.ts';
import * as validators from '../src/contract/validators.ts';

const root = path.join(import.meta.dirname, '..');

const ENTRY_POINTS = {
  'check-dispatch-artifact': 'scripts/check-dispatch-artifact.ts',
  returnslip: 'scripts/returnslip.ts',
  index: 'src/index.ts',
};

/** Each gets a file of its own, which Node reads only in a run that needs the library. */
const LIBRARIES = {
  yaml: "export { Lexer, LineCounter, isAlias, isMap, isScalar, isSeq, parseDocument } from 'yaml';",
  unified: "export { unified } from 'unified';",
  'remark-parse': "module.exports = require('remark-parse').default;",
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
  minifyWhitespace: true,
  lineLimit: 200,
  write: false,
} satisfies BuildOptions;

/** Swaps the module that compiles schemas at run time for ajv's generated code. */
const precompiledValidators: Plugin = {
  name: 'precompiled-validators',
  setup(bundler) {
    bundler.onLoad({ filter: /contract[\\/]validators\.ts$/ }, () => {
      const ajv = createAjv();
      for (const [name, { schema }] of Object.entries(validators)) ajv.addSchema(schema, name);
      const names = Object.fromEntries(Object.keys(validators).map((name) => [name, name]));
      const schemas = Object.entries(validators).map(
        ([name, { schema }]) => `${name}.schema = ${JSON.stringify(schema)};`,
      );
      const contents = [standalone.default(ajv, names), ...schemas].join('\n');
      return { contents, resolveDir: root };
    });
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
    plugins: [precompiledValidators, separateLibraries],
  }),
]);
for (const output of builds.flatMap(({ outputFiles }) => outputFiles))
  publish(output.path, output.contents);
publish(STAMP, sources);
