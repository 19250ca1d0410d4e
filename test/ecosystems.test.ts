// What the ecosystems say of a path or a command.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isDocument, isSettingsFile, isSourceFile } from '../src/ecosystems/index.ts';

test('a path is source, a document, settings, or none of them', () => {
  const kindsOf = (path) =>
    Object.entries({ source: isSourceFile, document: isDocument, settings: isSettingsFile })
      .filter(([, is]) => is(path))
      .map(([kind]) => kind)
      .join(' ');
  const expected = {
    'shop/cart.py': 'source',
    'web/jest.config.js': 'source settings',
    'tests/conftest.py': 'source settings',
    'README.md': 'document',
    'docs/usage.txt': 'document',
    'docs/requirements.txt': 'settings',
    'mk/tests.mk': 'settings',
    'tsconfig.build.json': 'settings',
    'pyproject.toml': 'settings',
    'data/prices.txt': '',
    'v1.go/run': '',
  };
  for (const [path, kinds] of Object.entries(expected)) assert.equal(kindsOf(path), kinds, path);
});
