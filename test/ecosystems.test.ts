// What the ecosystems say of a path or a command.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mayRunTests, programsIn, seemsToRunTests } from '../src/ecosystems/commands.ts';
import {
  isDocument,
  isSettingsFile,
  isSourceFile,
  TEST_LANGUAGES,
} from '../src/ecosystems/index.ts';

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

test('a name that only starts with "test" makes no test file', () => {
  const tests = [
    'test_a.py',
    'shop/a_test.py',
    'shop/tests.py',
    'tests/testcart.py',
    'TestCart.java',
  ];
  const sources = ['shop/testimonials.py', 'src/click/testing.py', 'src/main/Testimonial.java'];
  const isTest = (path) => TEST_LANGUAGES.some(({ files }) => files.test(path));
  assert.deepEqual([...tests, ...sources].filter(isTest), tests);
});

test('whether a check runs tests is read from each step of its command', () => {
  const answerFor = (run) => (seemsToRunTests(run) ? 'yes' : mayRunTests(run) ? 'maybe' : 'no');
  const expected = {
    yes: [
      ...[
        'npm run test:unit',
        '.venv/bin/pytest -q',
        'node --test',
        './run-tests.sh',
        'uv run test',
      ],
      ...[
        'make eslint test',
        'tsc && npx vitest',
        'sh -c "go test ./..."',
        'gradle integrationTest',
      ],
    ],
    maybe: [
      'node --check test/a.test.js',
      'make check',
      'npm run build && ./check.sh',
      'node prototype.js',
      '/tmp/test-1/run',
    ],
    no: [
      ...['npx eslint src test', 'cd web && npm run lint || exit 1', 'python -m mypy .', 'exit 0'],
      ...['test -z "$(gofmt -l .)"', 'node node_modules/typescript/bin/tsc', 'cargo clippy'],
    ],
  };
  for (const [answer, commands] of Object.entries(expected)) {
    for (const command of commands) assert.equal(answerFor(command), answer, command);
  }
});

test('a script is split as a shell splits it', () => {
  const script = 'if a; then\r\n  X=1 npx jest -t "b; c" \\\n d > log # e\nfi\n';
  assert.deepEqual(programsIn(script), [['a'], ['jest', '-t', 'b; c', 'd']]);
  assert.deepEqual(programsIn('jest $(if a,b\n')[0][0], 'jest');
});
