import path from 'node:path';
import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';

const ROOT = path.dirname(import.meta.dirname);

/** The folders of src/, top first. A folder may import only from the rows below its own. */
const LAYERS = [
  ['cli'],
  ['mcp', 'http'],
  ['hooks', 'guard', 'jobs'],
  ['grade', 'render'],
  ['rules'],
  ['observe', 'findings'],
  ['store', 'settings', 'host', 'artifact'],
  ['report', 'git'],
  ['text'],
  ['contract'],
];

const downwardImports = LAYERS.flatMap((row, depth) =>
  row.map((folder) => {
    const barred = LAYERS.slice(0, depth + 1).flat();
    const group = barred.filter((name) => name !== folder).map((name) => `../${name}/*`);
    const patterns = group.length ? [{ group, message: 'Imports run downward only.' }] : [];
    return {
      files: [`src/${folder}/**`],
      rules: { 'no-restricted-imports': ['error', { patterns }] },
    };
  }),
);

export default defineConfig(
  { ignores: ['dist/', 'test/fixtures/'] },
  js.configs.recommended,
  ts.configs.recommended,
  { rules: { curly: ['error', 'multi-line'] } },
  {
    files: ['{src,scripts,bench}/**/*.ts'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: ROOT } },
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  {
    // Launchers are CommonJS, which starts faster. tsc checks their names.
    files: ['**/*.cjs', 'bin/returnslip', 'bin/check-dispatch-artifact'],
    languageOptions: { sourceType: 'commonjs' },
    rules: { '@typescript-eslint/no-require-imports': 'off', 'no-undef': 'off' },
  },
  downwardImports,
);
