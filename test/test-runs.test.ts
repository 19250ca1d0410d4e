// An agent's own test runs, as its transcript shows them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { newStep } from '../src/hosts/transcripts.ts';
import { testRunIn } from '../src/observe/test-runs.ts';
import { fixture } from './helpers/project.ts';

const run = (input, output, more = {}) =>
  testRunIn(newStep('shell', 'Bash', { input, output, to: 1, ...more }));
const linesOf = (name) => fixture(`runners/${name}.txt`).trimEnd().split('\n');

const GO_RED =
  '--- FAIL: TestTax (0.00s)\nFAIL\nFAIL\tshop/tax\t0.01s\nok  \tshop/cart\t0.02s\nFAIL';
const GO_GREEN = 'ok  \tshop/cart\t0.02s\nok  \tshop/tax\t(cached)';
const JEST_RED = 'Test Suites: 1 failed, 1 total\nTests:       2 failed, 1 passed, 3 total';
const JEST_GREEN = 'Test Suites: 1 passed, 1 total\nTests:       3 passed, 3 total';

for (const name of [
  ...['node-test/mixed', 'node-test/mixed-node24', 'jest/mixed', 'jest/mixed-agent', 'mocha/mixed'],
  ...['vitest/mixed', 'vitest/mixed-v4-agent', 'pytest/mixed', 'unittest/mixed', 'go/mixed-v'],
  ...['go/mixed-json', 'cargo/mixed-no-fail-fast', 'bun/mixed', 'bun/mixed-agent'],
  ...['go/gotestsum-pkgname', 'go/gotestsum-testname'],
]) {
  const lines = linesOf(name);
  test(`${name} is a failed run, also behind a prefix and in colour`, () => {
    for (const prefix of ['', '[test] ', '@shop/web:test: ', 'apps/web test: ', 'web-1  | ']) {
      const output = lines.map((line) => `\x1b[36m${prefix}\x1b[0m${line}`).join('\r\n');
      const { result, results } = run('npm test 2>&1 | cat', output);
      assert.equal(result, 'fail', prefix);
      assert.match(results.failures[0].name, /discounts$/i, prefix);
    }
  });

  test(`${name} does not pass, wherever head cuts it`, () => {
    for (let count = 1; count <= lines.length; count++) {
      const output = lines.slice(0, count).join('\n');
      const { result } = run(`npm test | head -n ${count}`, output);
      assert.notEqual(result, 'pass', output);
    }
  });
}

for (const [result, command, output, more] of [
  ['pass', 'go test ./... | tail', GO_GREEN],
  ['fail', 'go test ./... | tail -n 2', 'ok  \tshop/cart\t0.02s\nFAIL'],
  ['fail', 'go test -v | head -n 2', '=== RUN   TestTax\n--- FAIL: TestTax (0.00s)'],
  ['unknown', 'go test ./... | head -n 2', GO_GREEN],
  ['unknown', 'go test ./... | grep ^ok', GO_GREEN],
  ['unknown', 'go test -run Nothing', 'ok  \tshop\t0.01s [no tests to run]'],
  ['pass', 'gotestsum', '✓  tax (3ms)\n\nDONE 12 tests, 1 skipped in 0.412s'],
  ['fail', 'gotestsum | tail -n 1', 'DONE 12 tests, 1 skipped, 2 failures in 0.412s'],
  [
    'pass',
    'bun test | tail -n 3',
    '0 fail\n 7 expect() calls\nRan 3 tests across 1 file. [4.00ms]',
  ],
  ['fail', 'npx jest | grep Tests:', 'Tests:       2 failed, 1 passed, 3 total'],
  ['pass', 'npx vitest run | tail -n 3', 'Tests  3 passed (3)\n   Start at  10:00:00'],
  ['pass', 'npx mocha | tail -n 3', '3 passing (4ms)'],
  ['fail', 'node --test | tail -n 5', '# fail 1\n# cancelled 0\n# skipped 0\n# todo 0'],
  ['fail', 'pytest -q | tail -n 1', '1 failed, 2 passed in 0.03s'],
  ['pass', 'pytest -q | tail -n 1', '2 passed, 1 xfailed in 0.03s'],
  ['pass', 'python -m unittest 2>&1 | tail -n 3', 'Ran 3 tests in 0.001s\n\nOK'],
  ['pass', 'cargo test | tail', 'test result: ok. 3 passed; 0 failed; 0 ignored; 0 measured'],
  ['unknown', 'npm test', 'sh: 1: jest: not found', { hasFailed: true }],
  ['unknown', 'npm test > /dev/null && echo OK || echo FAIL', 'FAIL'],
  ['unknown', 'npm test', JEST_GREEN, { isInBackground: true }],
  // What a passing suite logs.
  ['pass', 'npm test | tail', `uploads: 1 passed, 2 failed\n${JEST_GREEN}`],
  ['pass', 'npm test | tail', `[worker] Tests:       2 failed, 2 total\n${JEST_GREEN}`],
  ['pass', 'npm test | tail', `FAIL src/old.test.js\n${JEST_GREEN}`],
  ['unknown', 'npm test | tail', `2 failed in 0.10s\n${JEST_GREEN}`],
  // Several runs.
  ['fail', 'go test ./... | tail; npm test | tail', `${GO_RED}\n${JEST_GREEN}`],
  ['fail', 'npx turbo test | tail', `api:test: 1 failed in 0.1s\nweb:test:   3 passing (4ms)`],
  ['pass', 'npm test && npm run lint', `${JEST_GREEN}\n1 error`, { hasFailed: true }],
  ['unknown', 'npm test || npm test', `${JEST_RED}\n${JEST_GREEN}`],
  ['unknown', 'git stash && npm test; git stash pop', JEST_RED],
  ['unknown', 'sed -i s/a/b/ x.js; npm test; sed -i s/b/a/ x.js', JEST_RED],
  // Whose run it is.
  ['fail', 'timeout 60 npm test > run.log 2>&1; tail -n 5 run.log', JEST_RED],
  ['fail', 'git commit -m "Add tests"', JEST_RED, { hasFailed: true }],
  ['fail', './check.sh | tail', GO_RED],
  ['unknown', 'cat ci.log; npm test', `${JEST_RED}\n${JEST_GREEN}`],
  [undefined, 'cat test/out.log', GO_RED],
  [undefined, 'tail -n 20 /tmp/run.txt && go build ./...', GO_RED],
  [undefined, 'grep -r FAIL test', GO_RED],
  [undefined, 'gh run view 7 --job test --log | python3 trim.py', GO_RED],
  [undefined, 'git show HEAD:test/golden', GO_RED],
  [undefined, 'mkdir test && npm install -D jest && git commit -m "Add tests"', ''],
  [undefined, 'npm test', '', { wasRefused: true }],
]) {
  test(`\`${command}\` gives ${result ?? 'no run'} for ${JSON.stringify(output.slice(0, 30))}`, () => {
    assert.equal(run(command, output, more)?.result, result);
  });
}

test('a failed test is named, though the summary was cut off', () => {
  const { results } = run('pytest -v | head -n 1', 'test_tax.py::test_rate FAILED  [ 50%]');
  assert.deepEqual(results.failures, [{ name: 'test_tax.py::test_rate', message: [] }]);
});
