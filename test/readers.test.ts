// What each reader makes of its runner's real output, and of the traps in it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { stripVTControlCharacters } from 'node:util';
import { OutputReader } from '../src/ecosystems/output-reader.ts';
import { ranNoTest } from '../src/contract/test-results.ts';
import { fixture } from './helpers/project.ts';

function read(output) {
  const reader = new OutputReader();
  for (const line of stripVTControlCharacters(output)
    .replace(/(?<!\w)\/project\//g, '')
    .split('\n')) {
    reader.add(line.trimEnd(), 'stdout');
  }
  return reader.results;
}
const captured = (name) => read(fixture(`runners/${name}.txt`));
const totalsOf = (results) => Object.values(results.totals[0] ?? {});

for (const name of [
  ...['node-test/mixed', 'node-test/mixed-node24', 'jest/mixed', 'jest/mixed-agent'],
  ...['vitest/mixed', 'vitest/mixed-v4', 'vitest/mixed-v4-agent', 'mocha/mixed', 'mocha/mixed-tap'],
  ...['pytest/mixed', 'unittest/mixed', 'unittest/mixed-v', 'go/mixed-v', 'go/mixed-json'],
  ...['cargo/mixed-no-fail-fast', 'bun/mixed', 'bun/mixed-agent'],
]) {
  test(`${name} has two passes, a skip and one named failure`, () => {
    const results = captured(name);
    assert.deepEqual([totalsOf(results), results.runners.length], [[2, 1, 1], 1]);
    assert.deepEqual([results.isCutShort, results.hasUnread], [false, false]);
    assert.match(results.failures.map((each) => each.name).join('\n'), /^.*discounts$/i);
    assert.match(results.failures[0].message.join(), /3|wrong total/);
  });
}

test('a file that cannot be loaded is a failure, even where the totals show none', () => {
  for (const runner of ['node-test', 'jest', 'vitest', 'pytest', 'unittest', 'go', 'bun']) {
    const { failures } = captured(`${runner}/load-error`);
    assert.deepEqual(
      failures.map(({ isLoadError }) => isLoadError),
      [true],
      runner,
    );
  }
  for (const runner of ['mocha', 'cargo']) {
    assert.equal(captured(`${runner}/load-error`), undefined);
  }
});

test('a run of no test is told from a run that gives no count', () => {
  for (const runner of ['node-test', 'jest', 'vitest', 'pytest', 'go', 'cargo']) {
    for (const kind of ['zero', 'no-match']) {
      assert.ok(ranNoTest(captured(`${runner}/${kind}`)), runner);
    }
  }
  for (const name of ['unittest/zero', 'unittest/zero-py312', 'mocha/no-match']) {
    assert.ok(ranNoTest(captured(name)), name);
  }
  assert.deepEqual(captured('go/green').totals, []);
});

test('a list of files that the runner has shortened is not believed', () => {
  assert.equal(captured('jest/mixed').runners[0].files.length, 2);
  assert.equal(captured('jest/mixed-agent').runners[0].files, undefined);
  assert.equal(captured('vitest/mixed-v4-agent').runners[0].files, undefined);
});

for (const [name, output, totals] of [
  [
    'a diagnostic that holds "ok"',
    'not ok 1 a\n  ---\n  ok: true\n  text: |\n    ok 2 b\n  ...\n1..1',
    [0, 1, 0],
  ],
  ["a test's own totals", '# tests 9\n# pass 2\nok 1 a\n1..1\n# tests 1\n# pass 1', [1, 0, 0]],
  [
    'suites',
    '    ok 1\n    not ok 2\n    1..2\nnot ok 1 suite\nok 2 # SKIP\nok 3\n1..3',
    [2, 1, 1],
  ],
  ['two runs, each with its plan first', '1..1\nok 1\n1..2\nok 1\nnot ok 2 # TODO', [2, 0, 1]],
  ['two runs, each with its plan last', 'ok 1\n1..1\nok 1\nok 2\n1..2', [3, 0, 0]],
]) {
  test(`TAP with ${name}`, () => assert.deepEqual(totalsOf(read(output)), totals));
}

test('the output of a pytest that a failing test ran is not counted', () => {
  const inner = '== test session starts ==\n== 7 passed in 0.1s ==';
  const output = fixture('runners/pytest/mixed.txt').replace(/^tests.*AssertionError$/m, inner);
  assert.deepEqual(totalsOf(read(output)), [2, 1, 1]);
});

test('other output has no results, and beside a known runner it is noticed', () => {
  assert.equal(read('ok\nPASS all\nTests: many\n12 passed (3s)'), undefined);
  assert.ok(read(`${fixture('runners/jest/green.txt')}\n  12 passed (3s)`).hasUnread);
});

const outcomesOf = (results) =>
  results.runners[0].tests?.map(({ file, name, result }) =>
    [result, file, name].filter(Boolean).join(' '),
  );
const inSuite = ['passed cart > adds', 'failed cart > discounts', 'skipped cart > refunds'];
const inGo = [
  'passed example.com/project/cart TestAdds',
  'failed example.com/project/cart TestDiscounts',
  'skipped example.com/project/cart TestRefunds',
  'passed example.com/project/tax TestRounds',
];

for (const [name, outcomes] of Object.entries({
  'node-test/mixed': [...inSuite, 'passed rounds'],
  'node-test/mixed-node24': [...inSuite, 'passed rounds'],
  'mocha/mixed': ['passed rounds', ...inSuite],
  'jest/mixed-verbose': [
    'passed test/cart.test.js cart › adds',
    'failed test/cart.test.js cart › discounts',
    'skipped test/cart.test.js cart › refunds',
    'passed test/tax.test.js rounds',
  ],
  'vitest/mixed-verbose': [
    'passed test/cart.test.js cart > adds',
    'failed test/cart.test.js cart > discounts',
    'skipped test/cart.test.js cart > refunds',
    'passed test/tax.test.js rounds',
  ],
  'pytest/mixed-listed': [
    'passed tests/test_cart.py tests/test_cart.py::TestCart::test_adds',
    'failed tests/test_cart.py tests/test_cart.py::TestCart::test_discounts',
    'passed tests/test_tax.py tests/test_tax.py::test_rounds',
  ],
  'unittest/mixed-v': [
    'passed tests.test_cart.TestCart.test_adds',
    'failed tests.test_cart.TestCart.test_discounts',
    'skipped tests.test_cart.TestCart.test_refunds',
    'passed tests.test_tax.TestTax.test_rounds',
  ],
  'go/mixed-v': inGo,
  'go/mixed-json': inGo,
  'cargo/mixed-no-fail-fast': [
    'passed adds',
    'failed discounts',
    'skipped refunds',
    'passed rounds',
  ],
})) {
  test(`${name} gives each test's outcome, under the name that its failure has`, () => {
    const results = captured(name);
    assert.deepEqual(outcomesOf(results).sort(), [...outcomes].sort());
    const failed = results.runners[0].tests.find(({ result }) => result === 'failed');
    assert.equal(failed.name, results.failures[0].name);
  });
}

test('a run that does not name every test that ran gives no outcomes', () => {
  for (const runner of ['jest', 'vitest', 'pytest', 'unittest']) {
    assert.equal(outcomesOf(captured(`${runner}/mixed`)), undefined, runner);
  }
  assert.equal(outcomesOf(captured('go/green')), undefined);
});

test('an outcome is not named after a line number, a logged object or an empty suite', () => {
  const doctest =
    'test src/lib.rs - add (line 3) ... ok\ntest result: ok. 1 passed; 0 failed; 0 ignored;';
  assert.deepEqual(outcomesOf(read(doctest)), ['passed src/lib.rs - add']);
  const logged = '  cart\n{\n  id: 81\n}\n    ✔ adds (52ms)\n\n  1 passing (60ms)';
  assert.deepEqual(outcomesOf(read(logged)), ['passed cart > adds']);
  const emptied = "ok 1 - cart\n  ---\n  type: 'suite'\n  ...\nok 2 - rounds\n1..2";
  assert.deepEqual(outcomesOf(read(emptied)), ['passed rounds']);
});

test("a logged line that only starts like an event of go's is passed over", () => {
  const logged = '{"Time":"09:30","Output":{"total":3}}';
  const results = read(`${logged}\n${fixture('runners/go/mixed-json.txt')}`);
  assert.deepEqual(totalsOf(results), [2, 1, 1]);
});
