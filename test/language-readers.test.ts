// nextest, doctests and Django's runner, from their real output.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ranNoTest } from '../src/contract/test-results.ts';
import { OutputReader } from '../src/ecosystems/output-reader.ts';
import { fixture } from './helpers/project.ts';

function captured(name) {
  const reader = new OutputReader();
  for (const line of fixture(`runners/${name}.txt`).split('\n')) {
    reader.add(line.trimEnd(), 'stdout');
  }
  return reader.results;
}
const outcomesOf = ({ runners }) =>
  runners[0].tests?.map(({ name, result }) => `${name} ${result}`);

for (const [name, totals, message] of [
  ['nextest/mixed', [2, 1, 1], /^assertion .*left: 90,right: 80$/],
  ['nextest/retried', [2, 1, 1], /^assertion .*left: 90,right: 80$/],
  ['nextest/fail-fast', [1, 1, 1], /left: 90/],
  ['django/mixed', [2, 1, 1], /4 != 3/],
  ['django/mixed-parallel-v', [2, 1, 1], /4 != 3/],
  ['doctest/red', [], /Expected:,80,Got:,90$/],
  ['doctest/red-v', [2, 1, 0], /Expected:,80,Got:,90$/],
  ['doctest/red-v-py313', [3, 1, 0], /Expected:,80,Got:,90$/],
  ['pytest/doctest', [1, 1, 0], /^Expected:,80,Got:,90$/],
]) {
  test(`${name} has its totals and one explained failure`, () => {
    const results = captured(name);
    assert.deepEqual(Object.values(results.totals[0] ?? {}), totals);
    assert.deepEqual([results.runners.length, results.hasUnread], [1, false]);
    assert.match(results.failures.map((each) => each.name).join('\n'), /^.*discounts$/);
    assert.match(results.failures[0].message.join(), message);
  });
}

test('a test that nextest tried twice is named once', () => {
  assert.deepEqual(outcomesOf(captured('nextest/retried')), [
    'tests::adds passed',
    'keeps_zero passed',
    'discounts failed',
  ]);
});

test('nextest shows when it stopped early, or ran nothing', () => {
  const isCutShort = (name) => captured(`nextest/${name}`).isCutShort;
  assert.deepEqual([isCutShort('mixed'), isCutShort('fail-fast')], [false, true]);
  assert.ok(ranNoTest(captured('nextest/no-match')));
});

test('Django names each test when it runs them in parallel', () => {
  assert.deepEqual(outcomesOf(captured('django/mixed-parallel-v')), [
    'cart.tests.TaxTests.test_keeps_zero passed',
    'cart.tests.TaxTests.test_rounds skipped',
    'cart.tests.CartTests.test_adds passed',
    'cart.tests.CartTests.test_discounts failed',
  ]);
});

test('a doctest is named by its function or text file, and only if all are', () => {
  assert.deepEqual(outcomesOf(captured('doctest/red-v')), [
    'cart.total passed',
    'cart.discounts failed',
  ]);
  assert.deepEqual(outcomesOf(captured('doctest/green-v')), ['notes.txt passed']);
  assert.equal(outcomesOf(captured('doctest/red')), undefined);
});

test("a backtrace is no part of a Rust test's message", () => {
  const reader = new OutputReader();
  const output = fixture('runners/cargo/mixed-no-fail-fast.txt').replace(
    /^ right: .*$/m,
    '$&\nstack backtrace:\n   0: core::panicking::panic_fmt',
  );
  for (const line of output.split('\n')) reader.add(line.trimEnd(), 'stdout');
  assert.match(output, /panic_fmt/);
  assert.match(reader.results.failures[0].message.at(-1), /^right: /);
});
